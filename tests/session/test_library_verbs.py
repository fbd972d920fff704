from itertools import count

import pytest

from tests.gm import GM
from vaelora_tracker.cli import main
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Unavailable, Unknown
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import snapshot
from vaelora_tracker.storage.settings import folders

PARTY = "add Tamsin pc might=3 fortitude=3 weapon=axe+piercing; add Oren pc init=2 health=5 tag=or"


@pytest.fixture
def new(tmp_path):
    """A GM at a new save, with the user's library."""
    numbers, opened = count(), []

    def new(script="", **options):
        opened.append(GM(script, path=tmp_path / f"{next(numbers)}.toml", **options))
        return opened[-1]

    yield new
    for gm in opened:
        gm.session.save.close()


def files(home):
    return {path: path.read_bytes() for path in home.rglob("*.toml")}


def test_the_party_comes_into_another_save_unhurt_and_with_its_tags(new):
    first = new(PARTY)
    before = first.state["combatants"]
    first("add bon; damage tam 2; status or prone; keep party")
    assert new("load party").state["combatants"] == before


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_every_games_demo_comes_back_with_the_same_sheets(new, name):
    _, demo = snapshot.read(folders.shipped("saves") / f"{name}.toml")
    first = new(ruleset=name)
    first.session.save.commit(demo, "demo", [])
    first("keep all as Demo")
    second = new("load demo", ruleset=name)

    def sheets(gm):
        return [gm.session.ruleset.sheet(gm.session.fight, who) for who in gm.session.fight]

    assert (second.names, sheets(second)) == (first.names, sheets(first))


def test_loading_the_party_again_neither_doubles_nor_heals_it(new):
    gm = new(f"{PARTY}; keep party; damage tam 2; remove or; load party")
    assert (gm.names, gm["Tamsin"]["injuries"]) == (["Tamsin", "Oren"], 2)
    assert gm.reply.shown == ["Already here, and left as they are: Tamsin."]


def test_a_tag_that_is_taken_stays_with_its_owner(new):
    new(f"{PARTY}; keep party")
    gm = new("add Troll health=5; load party")
    assert (gm["Troll"]["tag"], gm["Tamsin"]["tag"]) == ("t", "ta")


def test_foes_are_numbered_on_and_stay_of_their_kind(new):
    new("+3 bon; remove b1; rename b3 Old Fang; hide old; keep foes as Pack")
    gm = new("add bon; load pack")
    assert gm.names == ["Bonejackal 1", "Bonejackal 2", "Old Fang"]
    assert gm["Old Fang"]["hidden"]
    assert gm("remove b2")["Old Fang"]["dr"] == 5


def test_the_weakest_simple_enemy_stays_simple(new):
    gm = new("add Gnat dr=1; keep gnat; add 2 gnat")
    assert gm["Gnat 3"]["dr"] == 1


def test_one_kept_under_a_name_is_a_creature_for_add_at_once(new):
    gm = new("add bon; set b1 dr=7; keep b1 as Secret Jackal; +1 secretj")
    assert gm["Secret Jackal 1"]["dr"] == 7


def test_a_character_filed_under_another_name_keeps_their_own(new):
    new(f"{PARTY}; keep tam as Before the war")
    assert new("load before").names == ["Tamsin"]


def test_a_load_is_one_step_and_joins_a_running_fight(new):
    new("add 2 Wolf hp=9; keep foes as Wolves", ruleset="vala")
    gm = new("add Ana pc init=10; start; load wolves = 15 / 3", ruleset="vala")
    assert (gm.state["order"], gm.active) == (["Wolf 1", "Ana", "Wolf 2"], "Ana")
    assert gm("undo").names == ["Ana"]


def test_what_is_kept_outlives_the_gear_that_it_was_made_from(new, home):
    gear = home / "content" / "vaelora" / "gear.toml"
    gear.parent.mkdir(parents=True)
    gear.write_text('[[weapon]]\nname = "Spear +1"\ndice = 4', encoding="utf-8")
    new('add Guard weapon="Spear +1"; keep guard')
    gear.unlink()
    assert "Spear +1" in new("load guard; look guard").log


def test_keeping_again_says_so_and_the_old_one_can_be_had_back(new, home):
    gm = new("add Rat dr=2; keep rat; set rat dr=3; keep rat")
    (archive,) = (home / "replaced").rglob("*.toml")
    assert "replaces the Rat" in gm.log and str(archive) in gm.log
    assert new("load rat")["Rat 1"]["dr"] == 3
    assert main(["import", str(archive)]) == 0
    assert new("load rat")["Rat 1"]["dr"] == 2


def test_keeping_the_same_again_writes_nothing(new, home):
    gm = new(f"{PARTY}; keep party")
    before = files(home)
    assert "already" in gm("keep party").log
    assert files(home) == before


def test_a_kept_file_that_was_edited_is_never_rewritten(new, home):
    gm = new("add Rat dr=2; keep rat")
    (path,) = files(home)
    path.write_bytes(edited := path.read_bytes() + b"# Mine now\n")
    gm("set rat dr=3; keep rat")
    assert path.read_bytes() == edited and str(path) in gm.reply.shown[-1]
    assert new("load rat")["Rat 1"]["dr"] == 3


@pytest.mark.parametrize("name", ["../../up", "CON", ".hidden", 'a"b: [c]', "x" * 200, "狼"])
def test_any_name_stays_in_the_library(new, home, name):
    new(f"+2 bon; keep foes as {name}")
    assert [path.parent for path in files(home)] == [home / "content" / "vaelora" / "kept"]
    assert len(new(f"load {name}").names) == 2


def test_the_preview_says_what_would_happen_and_writes_nothing(new, home):
    gm = new(PARTY)
    assert gm.preview("keep party as Us") == "Keep Tamsin and Oren in the library · as Us"
    assert not home.exists()
    new("+2 bon; keep foes as Pack")
    assert gm.preview("load pac") == "Load Pack: 2 Bonejackal"
    assert gm.session.complete("load pac").suggestions[0].text == "Pack"


def test_what_another_terminal_kept_loads_without_a_restart(new):
    gm = new()
    new("+2 bon; keep foes as Pack")
    assert gm("load pack").names == ["Bonejackal 1", "Bonejackal 2"]


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("keep tam,or", Malformed),
        ("keep tam as", Malformed),
        ("keep foes", Unknown),
        ("keep or as party", Illegal),
        ("load parly", Unknown),
        ("load no/such.csv", Unknown),
    ],
)
def test_refusals_change_nothing(new, home, line, kind):
    gm = new(f"{PARTY}; keep party; set or side=ally")
    before = files(home)
    gm.refused(line, kind)
    assert files(home) == before


def test_a_library_that_cannot_be_written_is_a_refusal(new, home):
    gm = new(PARTY)
    home.mkdir(exist_ok=True)
    (home / "content").write_bytes(b"")
    gm.refused("keep party", Unavailable)


def test_a_file_is_loaded_with_its_report_and_without_being_stored(new, home, tmp_path):
    path = tmp_path / "night one.csv"
    path.write_text("name,dr,count,Smell\nRat,2,2,bad\nBat,x,1,\n", encoding="utf-8")
    for typed in (path, f'"{path}"'):
        gm = new(f"load {typed}")
        assert gm.names == ["Rat 1", "Rat 2", "Bat"]
    assert "`Smell`" in gm.warnings[0] and "Bat" in gm.warnings[1]
    assert not files(home)


def test_a_save_is_a_file_to_load_too(new):
    first = new(f"{PARTY}; damage tam 2")
    assert new(f"load {first.session.save.path}")["Tamsin"]["injuries"] == 2


def test_a_file_of_several_encounters_names_them(new, tmp_path):
    path = tmp_path / "night.md"
    path.write_text("# A\n`encounter: Bonejackal`\n# B\n`encounter: Marrow Bat`", encoding="utf-8")
    assert "A and B" in new().refused(f"load {path}", Ambiguous)
