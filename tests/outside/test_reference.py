"""An outside example, which is kept outside the repository."""

import pytest

from tests.support import ROOT, run

EXAMPLE = ROOT.parent / "shared" / "cases" / "reference" / "RDR-0001.txt"
pytestmark = pytest.mark.skipif(not EXAMPLE.is_file(), reason="the outside example is not here")


def test_untied_lines_are_a_near_miss_and_the_returned_line_does_not_count(capsys):
    (row,) = run(capsys, "review", EXAMPLE, "--json").json
    assert (row["amount_due_cents"], row["verdict"]) == (372100, "DUE-AND-MISSED")
    assert [raised["flag"] for raised in row["flags"]] == ["near-miss"]
    assert {line["id"]: line["test"] for line in row["rejected"]} == {
        "PMT-0120": "ours",
        "PMT-0190": "ours",
        "PMT-0183": "cleared",
    }
