import http.client

import pytest


@pytest.mark.parametrize("host", ["board.example", "127.0.0.1.example:80", "localhost:1@x", ""])
@pytest.mark.parametrize("path", ["/", "/static/base.css"])
def test_a_foreign_host_header_is_refused(board, host, path):
    response = board.get(path, headers={"Host": host})
    assert response.status_code == 403 and "answers only as" in response.text


def test_localhost_is_answered_on_any_port_as_through_a_tunnel(board):
    assert board.get("/", headers={"Host": "localhost:8000"}).status_code == 200


@pytest.mark.parametrize(
    "path",
    [
        "/obligations/../key.jsonl",
        "/obligations/..%2Fkey.jsonl",
        "/obligations/%2e%2e",
        "/obligations/OBL-0001.txt",
        "/obligations/%00",
        "/runs/..%2Fseals%2Fgood",
        "/runs/good/files/..%2Fplan.json",
        "/seals/good/salts.json",
        "/static/../base.html",
        "/static/%2e%2e/base.html",
        "/compare?first={results}/runs/good&second=worse",
    ],
)
def test_no_address_reaches_a_file(board, results, path):
    # httpx would tidy the dots away before sending them.
    connection = http.client.HTTPConnection(board.base_url.host, board.base_url.port)
    connection.request("GET", path.format(results=results))
    assert connection.getresponse().status == 404
    connection.close()


@pytest.mark.parametrize("path", ["/", "/nowhere", "/static/base.css"])
def test_every_response_forbids_scripts_framing_and_outside_sources(board, path):
    policy = board.get(path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "script" not in policy and "unsafe" not in policy
