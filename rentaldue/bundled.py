"""Files that a checkout keeps at its top level and that the wheel carries inside this package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_TOP = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

DEPLOYMENTS = _TOP / "prefect.yaml"
REFERENCE_RUNS = _TOP / "results" / "reference"
