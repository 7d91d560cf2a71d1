"""The first page: how the obligations stand, and how far each reader can be trusted."""

from collections import Counter

from board.arms import dissent, main_arms, slices
from board.visit import Page, Visit


def overview(visit: Visit) -> Page:
    arms = main_arms(visit)
    return Page(
        "overview",
        arms=arms,
        slices=slices(arms),
        flagged=sum(entry.item.row.needs_review for entry in visit.portfolio.entries.values()),
        disagreements=Counter(name for names in dissent(visit).values() for name in names),
    )
