import pytest
from hypothesis import HealthCheck, settings

_SHARED = {
    "deadline": None,
    "database": None,
    "suppress_health_check": [HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
}
settings.register_profile("quick", max_examples=40, derandomize=True, **_SHARED)
settings.register_profile("long", max_examples=1500, derandomize=False, **_SHARED)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own files, and none passes over a bug that the app survived."""
    folder = tmp_path / "home"
    monkeypatch.setenv("VAELORA_HOME", str(folder))
    monkeypatch.chdir(tmp_path)
    yield folder
    log = folder / "errors.log"
    assert not log.exists(), log.read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def untouched_root(request):
    """No test leaves a file in the checkout's root."""
    before = set(request.config.rootpath.glob("[!.]*"))
    yield
    assert set(request.config.rootpath.glob("[!.]*")) <= before
