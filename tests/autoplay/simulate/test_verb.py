from tests.gm import GM
from vaelora_tracker.errors import Illegal

SKIRMISH = "add Ana pc init=3 health=5 attack=4; add 2 Rat dr=2"


def test_simulate_shows_a_report_and_changes_nothing():
    gm = GM(f"{SKIRMISH}; start")
    before = gm.session.fight, gm.session.save.header
    gm("simulate 1 seed=4")
    assert "1 fight from round 1, seed 4" in gm.reply.poster[0]
    assert (gm.session.fight, gm.session.save.header) == before


def test_a_script_with_a_seed_repeats_its_simulation():
    first, again = (GM(f"{SKIRMISH}; simulate 1", seed=5).log for _ in range(2))
    assert first == again


def test_a_background_job_rates_the_fight_as_it_was_when_asked():
    gm, jobs = GM(SKIRMISH), []
    gm.session.start_job = jobs.append
    gm("simulate 1; remove all")
    assert any(line.startswith("Ana") for line in jobs[0](lambda *told: None, lambda: False))
    assert jobs[0](lambda *told: None, lambda: True) == []


def test_a_missing_side_is_refused_before_any_job_starts():
    gm, jobs = GM("add Ana pc"), []
    gm.session.start_job = jobs.append
    gm.refused("simulate", Illegal)
    assert not jobs
