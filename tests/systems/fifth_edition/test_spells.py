import re
import tomllib

import pytest

from tests.systems.fifth_edition.table import duel
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.settings import folders

SPELLS = tomllib.loads((folders.shipped("content") / "5e" / "spells.toml").read_text("utf-8"))
REACTIONS = ("Shield", "Counterspell", "Hellish Rebuke")


def caster(spells, script="", level=9, **options):
    return duel(f'class=wizard level={level} int=18 hp=60 spells="{spells}"', script, **options)


@pytest.mark.parametrize(
    "name", [one["name"] for one in SPELLS["power"] if one["name"] not in REACTIONS]
)
def test_every_spell_is_cast_without_complaint_and_its_lent_powers_too(name):
    gm = caster(name, "damage bo 40; status bo poisoned; status ogre poisoned", level=20)
    text = next(power["text"] for power in gm["Ana"]["powers"] if power["name"] == name)
    target = (
        ""
        if not re.search("target[ :;]", re.sub('".*?"', "", text) + " ")
        else "bo"
        if "stabilize" in text
        else "ogre"
    )
    assert not gm(f'cast "{name}" {target}').warnings
    assert "<" not in gm.log
    for lent in [
        power for power in gm["Ana"]["powers"] if power["name"] not in (name, "Arcane Recovery")
    ]:
        if "when " not in lent["text"]:
            assert not gm(f"set ana action=yes bonus=yes; use {lent['name']} ogre").warnings


def test_a_spell_grows_with_the_slot_that_pays():
    gm = caster("fireball")
    assert gm("cast fireball ogre").dice == [1, 8]
    assert gm("next round; cast fireball ogre slot5").dice == [1, 10]
    assert gm("count ana slot3 0; next round; cast fireball ogre").dice == [1, 9]
    assert [gm["Ana"]["counters"][f"slot{n}"] for n in (3, 4, 5)] == [0, 2, 0]
    gm.refused("cast fireball ogre slot2", Refusal)


@pytest.mark.parametrize(("level", "dice"), [(4, 1), (5, 2), (11, 3), (17, 4)])
def test_a_cantrip_grows_with_level(level, dice):
    assert caster("fire bolt", "cast fire bolt ogre = 10", level).dice == [1, dice]


def test_rays_and_darts_are_shared_out():
    gm = caster("scorching ray,magic missile", "add Imp hp=30 init=2")
    gm("cast scorching ray ogre,imp = 10 / 2 / 10 / 3 / 10 / 4")
    assert (gm["Ogre"]["hp"], gm["Imp"]["hp"]) == (194, 27)
    assert gm("next round; cast magic missile ogre slot2").dice == [4]
    assert gm("next round; cast magic missile ogre,imp").dice == [1, 1, 1]


def test_shield_is_called_after_the_hit():
    gm = caster("shield", "next; attack ana = 8 / 5")
    assert gm["Ana"]["hp"] == 51
    gm("use shield")
    assert (gm["Ana"]["hp"], gm["Ana"]["ac"], gm["Ana"]["counters"]["slot1"]) == (60, 15, 3)


def test_counterspell_is_sure_at_its_own_level_and_a_check_above_it():
    foe = 'class=wizard level=9 hp=200 spells="fireball,fire bolt"'
    gm = caster("counterspell", "next; cast fireball bo using=counterspell", ogre=foe)
    assert (gm.rolls, gm["Bo"]["hp"], gm["Ogre"]["counters"]["slot3"]) == ([], 40, 2)
    assert gm("next round; next; cast fireball bo slot5 using=counterspell = 11")["Bo"]["hp"] == 40
    gm("next round; next; cast fireball bo slot4 using=counterspell = 9 / 1 / 20")
    assert gm["Bo"]["hp"] == 20


@pytest.mark.parametrize(
    "ending", ["damage ana 4 = 2", "status ana stunned", "clear bo blessed", "cast blur"]
)
def test_concentration_ends(ending):
    gm = caster("bless,blur", f"cast bless bo; {ending}")
    assert gm.statuses("Bo") == []
    assert ("concentrating" in gm.statuses("Ana")) == (ending == "cast blur")


def test_a_spell_that_the_library_lacks_is_paid_for_and_logged():
    gm = caster("shield", "cast suggestion ogre slot2")
    assert "casts suggestion on Ogre" in gm.log
    assert (gm["Ana"]["counters"]["slot2"], len(gm.warnings)) == (2, 1)
    assert "spells+=fireball" in gm("cast fireball ogre").warnings[-1]


@pytest.mark.parametrize(
    ("lines", "warns"),
    [
        ("cast healing word bo; cast fireball ogre", True),
        ("cast fireball ogre; cast healing word bo", True),
        ("cast healing word bo; cast fire bolt ogre", False),
        ("cast healing word bo; next round; cast fireball ogre", False),
        ("cast spiritual weapon ogre; next round; use swing ogre; cast fireball ogre", False),
    ],
)
def test_a_bonus_action_spell_leaves_room_only_for_a_cantrip(lines, warns):
    gm = caster("healing word,fireball,fire bolt,spiritual weapon", lines)
    assert bool(gm.warnings) == warns


def test_the_end_of_haste_costs_the_next_turn():
    gm = caster("haste", "cast haste bo; status ana stunned; next; next")
    assert (gm.statuses("Bo"), gm["Bo"]["movement"]) == (["lethargic"], 0)
    assert gm("next").statuses("Bo") == []
