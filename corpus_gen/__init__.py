"""The corpus generator and the independent label check."""

from pathlib import Path

BUILT_IN = Path(__file__).parent / "corpus"
