import io
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.gm import GM
from vaelora_tracker.autoplay.simulate.running import Cancelled
from vaelora_tracker.autoplay.simulate.worker_pool import close_idle_workers, usable_cores
from vaelora_tracker.errors import OverLimit, Unavailable

SKIRMISH = "add Ana pc init=3 health=5 attack=4; add 2 Rat dr=2"


@pytest.fixture
def processes(monkeypatch):
    """Every process that is started."""
    started = []

    class Watched(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            started.append(self)

    close_idle_workers()
    monkeypatch.setattr(subprocess, "Popen", Watched)
    yield started
    close_idle_workers()


def test_a_seed_repeats_on_any_number_of_cores(forecast, processes):
    gm = GM(SKIRMISH)
    alone = forecast(gm, 45).tally
    assert forecast(gm, 45, workers=1).tally == forecast(gm, 45, workers=3).tally == alone
    assert forecast(gm, 45, seed=2).tally != alone
    assert len(processes) == 3
    close_idle_workers()
    assert all(process.returncode is not None for process in processes)


def test_by_default_each_core_gets_a_process(forecast, processes):
    forecast(GM(SKIRMISH), 20, workers=None)
    assert len(processes) == min(usable_cores(), 20)


def test_it_runs_from_a_thread_under_a_screen_that_has_replaced_the_streams(forecast, monkeypatch):
    class Captured(io.StringIO):
        def fileno(self):
            return -1

    for stream in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(f"sys.{stream}", Captured())
    with ThreadPoolExecutor() as threads:
        assert threads.submit(forecast, GM(SKIRMISH), 5, workers=1).result().tally.fights == 5


def test_after_cancelling_no_fight_of_it_reaches_the_next_report(forecast, processes):
    with pytest.raises(Cancelled):
        forecast(GM(SKIRMISH), 1_000_000, workers=2, is_cancelled=lambda: True)
    assert forecast(GM(SKIRMISH), 30, workers=2).tally == forecast(GM(SKIRMISH), 30).tally


def test_a_process_that_is_killed_is_reported_rather_than_waited_for(forecast, processes):
    with pytest.raises(Unavailable):
        forecast(GM(SKIRMISH), 100_000, workers=1, progress=lambda *told: processes[0].kill())


def test_a_line_that_the_rules_refuse_is_named(forecast):
    gm = GM("add Ana pc init=3 might=900 unarmed=900; add Rat dr=1")
    with pytest.raises(OverLimit, match="attack r1"):
        forecast(gm, 5, workers=1)


def test_a_script_in_the_gms_folder_is_not_imported(forecast, tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert forecast(GM(SKIRMISH), 1, workers=1).tally.fights == 1
