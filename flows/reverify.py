from prefect import flow

from flows.check_labels import check_labels
from flows.deviations import deviations
from flows.generate_corpus import generate_corpus
from flows.parameters import results_store
from flows.rescore import rescore
from flows.run_floors import run_floors


@flow(name="reverify")
def reverify(notify: str = "") -> str:
    """Prove, at no cost, that the corpus, key, floors and reference runs still hold.

    Args:
        notify: A notification block to call on a deviation. Leave blank to use RENTALDUE_NOTIFY.
    """
    generate_corpus(check=True)
    check_labels()
    run_floors()
    for run in results_store().listing().complete:
        if run.is_reference:
            rescore(run.id)
    return deviations(notify=notify).summary()
