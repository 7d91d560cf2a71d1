import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's settings or results, so none can make a paid call."""
    for name in [name for name in os.environ if name.startswith("RENTALDUE_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
