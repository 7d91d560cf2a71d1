"""Make the reference floors in `results/reference/` afresh, from the built-in corpus."""

from corpus_gen import BUILT_IN
from rentaldue.bundled import REFERENCE_RUNS
from rentaldue.runs.cases import open_corpus
from rentaldue.runs.cost import FREE
from rentaldue.runs.free_arms import FREE_ARMS, plan_free_arm, read_with_free_arms
from rentaldue.runs.store import Run

if __name__ == "__main__":
    corpus = open_corpus(BUILT_IN, built_in=True)
    by_file = [read_with_free_arms(case, corpus.commonest_verdict) for case in corpus]
    for arm, rows in zip(FREE_ARMS, zip(*by_file, strict=True), strict=True):
        run = Run(REFERENCE_RUNS / arm)
        if run.complete and list(run.rows()) == list(rows):
            print(f"{arm}: unchanged")
            continue
        run.start(plan_free_arm(arm, corpus).model_copy(update={"run_id": arm}))
        with run.writing_rows() as writer:
            for row in rows:
                writer.add(row)
        print(f"{arm}: {run.finish(writer.tally, cost=FREE).all_correct()} of {len(rows)}")
