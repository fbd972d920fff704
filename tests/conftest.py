import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own files, and none passes over a bug that the app survived."""
    folder = tmp_path / "home"
    monkeypatch.setenv("VAELORA_HOME", str(folder))
    yield folder
    log = folder / "errors.log"
    assert not log.exists(), log.read_text(encoding="utf-8")
