"""The first page: how the obligations stand, and how far each reader can be trusted."""

from board.arms import dissent, main_arms, slices
from board.visit import Page, Visit


def overview(visit: Visit) -> Page:
    arms = main_arms(visit)
    return Page(
        "overview",
        arms=arms,
        slices=slices(arms),
        flagged=sum(entry.item.row.needs_review for entry in visit.portfolio.entries.values()),
        disagreements=dissent(visit),
    )
