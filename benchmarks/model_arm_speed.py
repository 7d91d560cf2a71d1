"""The model arm beside a bare httpx loop and the peers, as whole processes: `[PEER_PYTHON]`.

PEER_PYTHON is an interpreter that has pydantic-evals, pydantic-ai-slim[openai] and inspect-ai.
Without it, only httpx is run.
"""

import json
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks import peers
from benchmarks.harness import RENTALDUE, Timing, scratch_folder, scratch_with_server, timed
from corpus_gen.folder import write_corpus
from corpus_gen.generate import generate_case
from rentaldue.providers.prompt import current_prompt
from tests.model_server import Call, ModelServer, Response

LATENCY_SECONDS = 0.5
ROUNDS = 3


def slow_answer(call: Call) -> Response:
    time.sleep(LATENCY_SECONDS)
    reply = call.completion(peers.ANSWER, input_tokens=2500)
    reply.headers["content-type"] = "application/json"
    reply.body |= {"id": "mock", "object": "chat.completion", "created": 0, "model": peers.MODEL}
    reply.body["choices"][0]["index"] = 0
    reply.body["usage"]["total_tokens"] = 2600
    return reply


def model_arm(server: ModelServer, *options: object) -> Timing:
    command = [RENTALDUE, "run-model-arm", f"--workers={peers.WORKERS}", "--yes", "--json"]
    timing = timed(*command, *options, **server.environment(model=peers.MODEL, provider="openai"))
    record = json.loads(timing.output)
    if not record["calls"]["fresh"] == record["answered"] == record["population"]:
        raise SystemExit("the run did not ask about every file")
    return timing


def side_by_side(server: ModelServer, folder: Path, size: int, python: str | None) -> None:
    cases = [generate_case(index, size, 1) for index in range(size)]
    write_corpus(corpus := folder / f"corpus-{size}", cases, size, 1)
    prompts = folder / "prompts.json"
    prompts.write_text(json.dumps([current_prompt().whole(case.text) for case in cases]))
    timings = defaultdict(list)
    for _ in range(ROUNDS):
        for tool in peers.TOOLS if python else ["httpx"]:
            interpreter = python if tool != "httpx" else sys.executable
            timings[tool].append(timed(interpreter, peers.__file__, tool, server.url, prompts))
        timings["rentaldue"].append(model_arm(server, "--corpus", corpus))
        time.sleep(2)  # the Prefect server finishes recording, so that it slows no peer
    limit = median(timing.seconds for timing in timings["httpx"])
    for tool, measured in timings.items():
        middle = sorted(measured)[ROUNDS // 2]
        print(f"{size:4} files  {tool:15} {middle}  x{middle.seconds / limit:.2f}", flush=True)


if __name__ == "__main__":
    with ModelServer(slow_answer) as mock:
        with scratch_with_server() as scratch:
            for files in (60, 600):
                side_by_side(mock, scratch, files, next(iter(sys.argv[1:]), None))
        with scratch_folder():
            print(f"  60 files  first cold start {model_arm(mock)}")
            print(f"  60 files  later cold start {model_arm(mock)}")
