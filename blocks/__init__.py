"""Prefect blocks that supply a run's settings."""

from blocks.model import Budget, ModelEndpoint, RateCard


def register_blocks() -> None:
    """Make the block types available in the UI."""
    for block in (ModelEndpoint, RateCard, Budget):
        block.register_type_and_schema()
