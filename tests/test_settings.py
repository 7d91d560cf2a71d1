from pathlib import Path

import pytest

from rentaldue.errors import InputError
from rentaldue.settings import load_settings


def test_an_option_beats_the_environment_which_beats_dotenv(monkeypatch):
    Path(".env").write_text("RENTALDUE_MODEL=from-dotenv\n")
    assert load_settings().model == "from-dotenv"
    monkeypatch.setenv("RENTALDUE_MODEL", "from-environment")
    assert load_settings(model=None).model == "from-environment"
    assert load_settings(model="from-option").model == "from-option"


def test_bare_names_work_in_dotenv_alone(monkeypatch):
    monkeypatch.setenv("MODEL", "another-tool's")
    Path(".env").write_bytes("API_KEY=s3cret\r\nPORT=9000\r\n".encode("utf-16"))
    settings = load_settings()
    assert (settings.model, settings.port) == (None, 9000)
    assert settings.api_key.get_secret_value() == "s3cret"
    assert "s3cret" not in repr(settings)


def test_a_bad_value_names_its_setting(monkeypatch):
    monkeypatch.setenv("RENTALDUE_EVAL_WORKERS", "many")
    with pytest.raises(InputError, match="RENTALDUE_EVAL_WORKERS"):
        load_settings()


def test_a_deployed_run_finds_results_and_dotenv_in_the_users_folder(monkeypatch, tmp_path):
    (tmp_path / "office").mkdir()
    (tmp_path / "office" / ".env").write_text("RESULTS=kept\n")
    monkeypatch.setenv("RENTALDUE_WORKDIR", str(tmp_path / "office"))
    assert load_settings().results == tmp_path / "office" / "kept"
