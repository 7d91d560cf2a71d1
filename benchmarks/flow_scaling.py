"""Time and peak memory of the free flows as the corpus grows: `[SIZE ...]`."""

import json
import sys

from benchmarks.harness import RENTALDUE, Timing, scratch_with_server, timed


def measure(size: int) -> dict[str, Timing]:
    with scratch_with_server() as folder:
        corpus = folder / "corpus"
        made = timed(RENTALDUE, "generate-corpus", "--out", corpus, "--size", size)
        labels = timed(RENTALDUE, "check-labels", "--corpus", corpus)
        floors = timed(RENTALDUE, "run-floors", "--corpus", corpus, "--json")
        resolver = json.loads(floors.output.splitlines()[-1])
        rescore = timed(RENTALDUE, "rescore", resolver["run_id"], "--json")
    if json.loads(rescore.output)["scores"] != resolver["scores"]:
        raise SystemExit("the rescore does not reproduce the run")
    return {
        "generate-corpus": made,
        "check-labels": labels,
        "run-floors": floors,
        "rescore": rescore,
    }


if __name__ == "__main__":
    smallest: dict[str, Timing] = {}
    for size in map(int, sys.argv[1:] or (10_000, 100_000)):
        for flow, timing in measure(size).items():
            growth = timing.seconds / smallest.setdefault(flow, timing).seconds
            print(f"{flow:16} {size:7,} files  {timing}  x{growth:.1f}", flush=True)
