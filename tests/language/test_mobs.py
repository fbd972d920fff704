import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous


@pytest.mark.parametrize("ruleset", ["vaelora", "vala", "five-actions", "garou", "plain"])
def test_each_of_a_list_who_stands_attacks_in_one_step(ruleset):
    gm = GM("add Ana pc; add 4 Cur foe; damage c2 99; out c4", ruleset=ruleset)
    before = gm.session.fight
    gm("curs: attack ana")
    assert "Cur 1" in gm.log and "Cur 3" in gm.log
    assert "Cur 2" not in gm.log and "Cur 4" not in gm.log
    assert gm("undo").session.fight == before


def test_a_mob_stops_when_its_target_is_dead():
    gm = GM("add Bo hp=3; add 3 Cur ally hit=+9 damage=5; c1-3: attack bo = 15", ruleset="vala")
    assert len(gm.rolls) == 1 and not gm.warnings


def test_only_what_someone_does_is_done_by_a_list():
    GM("add Ana pc; add 2 Cur foe").refused("curs: damage ana 1", Ambiguous)


@pytest.fixture(params=["vala", "plain"])
def gm(request):
    lines = "rule mobs=yes; add Ana pc init=1 hp=50; add 3 Cur hp=9; start = 12"
    return GM(lines, ruleset=request.param)


def test_a_mob_has_one_roll_and_one_turn(gm):
    assert len(gm.rolls) == 1 and gm["Cur 3"]["initiative"] == 12
    for _ in range(2):
        assert not gm("curs: attack ana").warnings
        assert gm("next").active == "Ana"
        assert gm("next").active == "Cur 1"


def test_a_newcomer_joins_the_mob(gm):
    assert gm("next; add Cur hp=9").rolls == [] and gm["Cur 4"]["initiative"] == 12


@pytest.mark.parametrize("line", ["remove c1", "out c1", "delay"])
def test_the_turn_stays_with_the_mob_when_its_first_leaves(gm, line):
    assert gm(line).active == "Cur 2"
    assert gm("next").active == "Ana"


def test_each_ones_statuses_run_on_the_shared_turn(gm):
    gm("next; status c3 hexed until=end; next")
    assert gm.statuses("Cur 3") == ["hexed"]
    assert gm("next").statuses("Cur 3") == []


def test_a_mobs_turn_survives_reopening(tmp_path):
    lines = "rule mobs=yes; add Ana pc init=1.5; add 3 Cur hp=9; start = 12; remove c2"
    gm = GM(lines, ruleset="vala", path=tmp_path / "fight.toml")
    before = gm.session.fight
    assert gm.reopen().session.fight == before
    assert gm("undo; next").active == "Ana"
    gm.session.save.close()


@pytest.mark.parametrize(
    ("answers", "recalled"),
    [
        ("ana; dodge 2; ana; dodge 1", "curs: attack a dodge"),
        ("ana; dodge 2; ana; soak 1", "curs: attack a"),
        ("ana; soak 2; bo; soak 1", "curs: attack soak"),
    ],
)
def test_a_mobs_recalled_line_holds_the_answers_that_all_shared(answers, recalled):
    party = "add Ana pc health=9 soak=2 dodge=5; add Bo pc health=9 soak=2 dodge=5"
    gm = GM(f"{party}; add 2 Cur attack=4; curs: attack; {answers}", asks=True)
    line = gm.reply.recall[0]
    assert line.partition(" = ")[0] == recalled
    gm(f"undo; {line}")


@pytest.mark.parametrize(
    ("kind", "word"), [("Wolf", "wolves"), ("Harpy", "harpies"), ("Fox", "foxes")]
)
def test_a_mobs_turn_offers_the_word_for_them_all(kind, word):
    gm = GM(f"rule mobs=yes; add Ana pc init=1; add 2 {kind} foe; start = 12", ruleset="plain")
    assert f"`{word}: …`" in gm.log
    assert len(gm(f"{word}: attack ana = 2 / 2").rolls) == 2
