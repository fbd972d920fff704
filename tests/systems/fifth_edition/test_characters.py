import pytest

from tests.gm import shipped_library
from tests.systems.fifth_edition.table import duel, fifth
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.systems.fifth_edition.content import CharacterClass, Subclass

HIT_DICE = {
    **{"barbarian": 12, "fighter": 10, "paladin": 10, "ranger": 10, "sorcerer": 6, "wizard": 6},
    **dict.fromkeys(("bard", "cleric", "druid", "monk", "rogue", "warlock"), 8),
}


def slots(who):
    return [who["counters"].get(f"slot{level}", 0) for level in range(1, 10)]


def powers(who):
    return {power["name"] for power in who["powers"]}


@pytest.mark.parametrize(("name", "sides"), HIT_DICE.items())
def test_levelling_up_makes_the_same_character_as_adding_at_that_level(name, sides):
    gm = fifth(f"add Ana pc class={name} con=14 cha=16")
    for level in range(1, 21):
        gm(f"set ana level={level}")
        assert gm["Ana"]["hp"] == sides + (level - 1) * (sides // 2 + 1) + 2 * level
        if level in (2, 5, 11, 20):
            fresh = fifth(f"add Ana pc class={name} con=14 cha=16 level={level}")
            assert not fresh.warnings
            assert powers(fresh["Ana"]) == powers(gm["Ana"])
            assert {**fresh["Ana"], "powers": None} == {**gm["Ana"], "powers": None}


def test_the_library_has_twelve_classes_and_sound_subclasses():
    library = shipped_library("5e")
    assert sorted(map(str.lower, library.names(CharacterClass))) == sorted(HIT_DICE)
    for name in library.names(Subclass):
        assert not fifth(f"add Ana pc class=bard level=20 subclass={name}").warnings


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("class=wizard level=1", [2]),
        ("class=cleric level=3", [4, 2]),
        ("class=bard level=8", [4, 3, 3, 2]),
        ("class=druid level=10", [4, 3, 3, 3, 2]),
        ("class=sorcerer level=17", [4, 3, 3, 3, 2, 1, 1, 1, 1]),
        ("class=wizard level=20", [4, 3, 3, 3, 3, 2, 2, 1, 1]),
        ("class=paladin level=1", []),
        ("class=paladin level=2", [2]),
        ("class=ranger level=5", [4, 2]),
        ("class=ranger level=19", [4, 3, 3, 3, 2]),
        ("class=warlock level=1", [1]),
        ("class=warlock level=5", [0, 0, 2]),
        ("class=warlock level=17", [0, 0, 0, 0, 4]),
        ("class=fighter level=20", []),
    ],
)
def test_slots(sheet, expected):
    assert slots(fifth(f"add Ana pc {sheet}")["Ana"]) == expected + [0] * (9 - len(expected))


@pytest.mark.parametrize(
    ("sheet", "ac"),
    [
        ("dex=16", 10),
        ("class=wizard dex=16", 13),
        ("class=barbarian dex=14 con=16 shield=yes", 17),
        ("class=monk dex=16 wis=14", 15),
        ("class=monk dex=16 wis=14 shield=yes", 15),
        ("armor=leather dex=18", 15),
        ("armor=halfplate dex=18", 17),
        ("armor=chainmail dex=8 shield=yes", 18),
        ("class=fighter armor=plate style=defense", 19),
        ("class=fighter armor=plate shield=yes ac=12", 12),
    ],
)
def test_armour_class(sheet, ac):
    assert fifth(f"add Ana pc {sheet}")["Ana"]["ac"] == ac


@pytest.mark.parametrize(
    ("sheet", "words", "totals"),
    [
        ("class=fighter level=5 str=16 weapon=longsword", "", [16, 7]),
        ("class=rogue str=8 dex=18 weapon=rapier", "dis", [16, 8]),
        ("class=ranger dex=16 weapon=shortsword,longbow style=archery", "longbow", [17, 7]),
        ("class=fighter str=16 weapon=longsword style=dueling", "", [15, 9]),
        ("class=fighter str=16 weapon=longsword style=dueling", "twohanded", [15, 7]),
        ("class=fighter dex=16 weapon=dagger,dagger", "offhand", [15, 4]),
        ("class=fighter dex=16 weapon=scimitar,dagger style=two-weapon", "offhand", [15, 7]),
        ("class=fighter str=16 weapon=longsword hit=+9", "", [19, 7]),
        ("class=fighter str=16 weapon=longsword damage=1d8+6", "", [15, 10]),
        ("class=monk level=5 dex=18", "", [17, 8]),
    ],
)
def test_weapons_give_the_attack(sheet, words, totals):
    gm = duel(sheet, f"attack ogre {words} = 10 / 4")
    assert [roll["total"] for roll in gm.rolls] == totals


def test_a_versatile_weapon_has_a_larger_die_in_two_hands():
    assert duel("weapon=longsword", "attack ogre twohanded = 10 / 10")["Ogre"]["hp"] == 190


def test_saves_skills_and_spell_numbers_follow_the_scores():
    gm = duel("class=wizard level=9 int=18 dex=14 proficient=arcana expertise=stealth")
    tests = ("save ana int", "save ana dex", "check ana arcana", "check ana stealth")
    assert [gm(f"{line} = 10").rolls[0]["total"] for line in tests] == [18, 12, 18, 20]
    gm("set ana spells=fireball; status ana wise int=+2; cast fireball ogre")
    assert "DC 17" in gm.log


def test_heavy_armour_is_noisy():
    assert duel("armor=plate", "check ana stealth").dice == [2]


def test_a_key_that_was_given_wins_and_outlasts_a_new_level():
    gm = fifth("add Ana pc class=monk level=5 hp=50 speed=25 counter.ki=9 attacks=3 save.str=+9")
    gm("set ana level=6")
    assert (gm["Ana"]["max_hp"], gm["Ana"]["speed"], gm["Ana"]["counters"]["ki"]) == (55, 25, 9)


def test_a_new_level_gives_back_nothing_that_was_spent():
    gm = fifth("add Ana pc class=wizard level=3; count ana slot2 -2; damage ana 5; set ana level=4")
    assert (gm["Ana"]["counters"]["slot2"], gm["Ana"]["hp"], gm["Ana"]["max_hp"]) == (1, 13, 18)


def test_spells_are_added_and_taken_away():
    gm = fifth("add Ana pc class=cleric level=1 spells=bless,bane; set ana spells+=guidance")
    assert powers(gm("set ana spells-=bane")["Ana"]) == {"Bless", "Guidance"}


def test_a_kept_character_comes_back_and_still_levels_up(tmp_path):
    gm = fifth("add Ana pc class=paladin level=4 cha=16 weapon=maul", path=tmp_path / "a.toml")
    before = gm["Ana"]
    assert gm("keep ana; remove ana; add Ana").reopen()["Ana"] == before
    assert gm("set ana level=5")["Ana"]["counters"] == {"slot1": 4, "slot2": 2, "hands": 25}


@pytest.mark.parametrize(
    ("sheet", "kind"),
    [
        ("class=wizzard", Unknown),
        ("class=wizard level=21", Malformed),
        ("class=wizard spells=firebal1", Unknown),
        ("weapon=spoon", Unknown),
        ("mana=3", Unknown),
        ("mod.str=3", Malformed),
    ],
)
def test_a_senseless_sheet_is_refused(sheet, kind):
    fifth().refused(f"add Ana pc {sheet}", kind)


def test_the_read_back_shows_what_a_fighting_style_adds():
    gm = fifth("add Ana pc class=fighter str=18 weapon=longsword style=dueling")
    assert "1d8+4 slashing (Dueling +2 damage)" in gm.log
