"""Saves and content that 1.1.0 wrote or read, with lines that are now refused or read otherwise.

They are never regenerated, and each expected value is what 1.1.0 gives.
"""

import shutil
from pathlib import Path

import pytest

from tests.disks import journal_of, lines, notices, resumed
from tests.gm import GM
from vaelora_tracker.session.mend.past import faithful_record, walk_back

SAMPLES = Path(__file__).parents[2] / "samples"
GAMES = ("vala", "vaelora", "plain")


@pytest.fixture
def opened(tmp_path, home):
    shutil.copytree(SAMPLES / "content-1-respelt", home / "content")

    def opened(game):
        sample = SAMPLES / "format-2-respelt" / f"{game}.toml"
        shutil.copy(journal_of(sample), tmp_path)
        return resumed(Path(shutil.copy(sample, tmp_path)))

    return opened


def new_fight(tmp_path):
    party = "add Ana pc hp=900 ac=15 init=20; add Bo pc hp=900 init=15; add Cy pc hp=900 init=12"
    return GM(party, ruleset="vala", path=tmp_path / "new.toml")


@pytest.mark.parametrize("kept", [False, True], ids=["in a save", "in kept content"])
@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("use Rust ana", "ac", 2),
        ("use Crush ana = 1 2 3 4 5", "hp", 750),
        ("use Sting ana = 6 5 1 6 2", "hp", 897),
        ("use Trip ana", "statuses", [{"name": "prone", "rounds": None}]),
        ("use Daze ana", "statuses", [{"name": "stuned", "rounds": None}]),
    ],
)
def test_a_stored_power_does_what_it_did(opened, tmp_path, kept, line, key, value):
    gm = new_fight(tmp_path)("add Red Hag; start") if kept else opened("vala")
    assert gm(f"red: {line}")["Ana"][key] == value


def test_an_area_that_was_guessed_from_a_name_says_its_targets(opened, tmp_path):
    for gm, name, power in (
        (opened("vala"), "Red Hag", "Fire Breath"),
        (new_fight(tmp_path)("add Mire Drake"), "Mire Drake", "Tar Breath"),
    ):
        texts = {one["name"]: one["text"] for one in gm[name]["powers"]}
        assert ("3 targets" in texts[power], "targets" in texts["Crush"]) == (True, False)


def test_so_do_a_statuss_powers_and_dice_and_the_scenes(opened):
    gm = opened("vala")("red: use Sap bo; scene: use Sinkhole bo = 1 2; next round = 6 5 1 2")
    assert (gm["Bo"]["ac"], gm["Bo"]["hp"], gm["Cy"]["hp"]) == (4, 870, 842)


def test_so_do_those_of_gear_and_traits(opened):
    gm = opened("vaelora")("ana: use Quake bo; slag: use Corrode ana; smith: use Corrode bo")
    assert (gm.statuses("Bo"), gm["Ana"]["initiative"], gm["Bo"]["initiative"]) == (
        ["prone"],
        2,
        2,
    )


def test_so_do_those_of_a_plain_save(opened):
    gm = opened("plain")("ana: use Rust orc")
    assert (gm["Orc"]["ac"], gm["Orc"]["hp"], gm["Ana"]["ac"]) == (2, 170, 9)


def test_imported_powers_begin_to_act(opened):
    gm = opened("vala")
    assert "stat_blocks" not in gm.session.fight.rules
    assert (gm["Cinder Hound"]["hp"], gm("next")["Cinder Hound"]["hp"]) == (20, 25)


@pytest.mark.parametrize("game", GAMES)
def test_defences_are_still_asked_for_back_to_the_first_step(opened, game):
    gm = opened(game)
    left, steps = gm.session.fight, len(lines(gm))
    assert (left.rules["defend"], notices(gm)) == ("ask", "")
    assert gm("undo;" * (steps - 1) + "undo").session.fight.rules == {"defend": "ask"}
    assert gm.reopen()("redo;" * (steps - 1) + "redo").session.fight == left


@pytest.mark.parametrize("game", GAMES)
def test_every_recorded_step_plays_again_as_it_went(opened, home, game):
    # It was kept only after `add Red Hag` had made her up.
    (home / "content" / "vala" / "kept" / "Red Hag.toml").unlink()
    gm = opened(game)
    past = walk_back(gm.session, len(lines(gm)))
    assert [one.step.line for one in past if not faithful_record(gm.session, one)] == []


def test_mend_reaches_back_through_respelt_lines(opened):
    gm = opened("vala")
    back = lines(gm)[::-1].index("journal The hag laughs") + 1
    gm(f"mend {back} damage cy 1")
    assert (gm["Bo"]["ac"], gm["Cy"]["hp"], gm.statuses("Bo")) == (2, 839, ["stuned"])


def test_content_without_a_format_is_read_as_it_was_and_says_so(opened, tmp_path):
    gm = new_fight(tmp_path)("add Mire Drake; load Mire; power bo Rust\nstart")
    assert all("without a `format` line" in fault for fault in gm.session.library.faults)
    assert len(gm.session.library.faults) == 4
    gm("status bo mired; bo: use Wallow ana; drake: use Daze ana; drake: use Crush ana = 1 2 3 4 5")
    gm("bo: use Rust ana; imp: use Gnaw bo; scene: use Sinkhole bo = 1 2")
    assert (gm.statuses("Ana"), gm["Ana"]["hp"], gm["Ana"]["ac"]) == (["prone", "stuned"], 750, 2)
    assert (gm["Bo"]["ac"], gm["Bo"]["hp"]) == (3, 870)


def test_a_signed_number_in_old_content_is_still_the_value_itself(home, tmp_path):
    (folder := home / "content" / "vala").mkdir(parents=True)
    text = 'format = 1\n[[creature]]\nname = "Imp"\nac = "+12"\ninit = "+2"'
    (folder / "imp.toml").write_text(text, encoding="utf-8")
    imp = new_fight(tmp_path)("add Imp")["Imp"]
    assert (imp["ac"], imp["initiative"]) == (12, 2)


@pytest.mark.parametrize(("format", "statuses"), [(1, {"prone"}), (2, set())])
def test_content_that_names_its_format_is_read_in_it(home, tmp_path, format, statuses):
    (folder := home / "content" / "vala").mkdir(parents=True)
    text = f'format = {format}\n[[power]]\nname = "Lift"\ndoes = "status target -prone"'
    (folder / "lift.toml").write_text(text, encoding="utf-8")
    gm = new_fight(tmp_path)("power bo Lift\nstatus ana prone; start; bo: use Lift ana")
    assert (set(gm.statuses("Ana")), gm.session.library.faults) == (statuses, ())


def test_a_stored_step_with_a_type_that_nobody_knows_deals_what_it_did(home, tmp_path):
    (folder := home / "content" / "vala").mkdir(parents=True)
    text = 'format = 1\n[[power]]\nname = "Rend"\ndoes = "damage target 7 slashing + 6 voidstuff"'
    (folder / "rend.toml").write_text(text, encoding="utf-8")
    assert new_fight(tmp_path)("power bo Rend\nbo: use Rend ana")["Ana"]["hp"] == 893
