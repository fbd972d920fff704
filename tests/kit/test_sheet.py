from collections.abc import Mapping
from random import Random
from typing import Annotated

import pytest
from msgspec import Struct, field

from vaelora_tracker.engine import roster
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.fight import Combatant, Fight
from vaelora_tracker.engine.library import Creature, Library
from vaelora_tracker.engine.report import own_facts, own_rows
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.sheet import (
    Flag,
    Items,
    Number,
    Ranks,
    Slot,
    Track,
    Weapons,
    fields_of,
    supplies,
)


class Blade(Struct, frozen=True):
    name: str
    damage: str


class Hero(Combatant, frozen=True, kw_only=True):
    hp: Annotated[int, Track("Hit points", least=1, left_key="current")] = 10
    max_hp: int = 10
    armour: Annotated[int, Number("Armour", key="ac", row="AC", fact=True)] = 10
    flies: Annotated[bool, Flag("They fly", row="Flies")] = False
    resist: Annotated[tuple[str, ...], Items("Halved", row="Resists")] = ()
    skills: Annotated[
        Mapping[str, int], Ranks("Any skill", key="skill", named={"fight": "Melee"}, row="Skills")
    ] = field(default_factory=dict)
    blades: Annotated[
        tuple[Blade, ...],
        Weapons("", lambda v: Blade(v.member, v.text), lambda b: b.damage, key="blade", row="each"),
    ] = ()
    tracks: Mapping[str, int] = field(default_factory=dict)


class Game(Ruleset):
    combatant_type = Hero
    own_fields = (*fields_of(Hero), *Track("Sanity").fields(Slot("san", 0, "tracks")))
    damage = heal = health = initiative = None

    def sheet(self, fight, who):
        return [("Speed", "30"), ("AC", f"{who.armour} (no shield)")]


GAME = Game()
TABLE = Table(GAME, Library(), Random)


def hero(**sheet):
    return roster.build(TABLE, Creature(name="Ana", sheet=sheet), 1)


def edited(who, **sheet):
    return roster.edit(Fight().put(who), TABLE, 1, sheet)[1]


@pytest.mark.parametrize(
    ("sheet", "figures"),
    [
        ({}, (10, 10)),
        ({"hp": "6"}, (6, 6)),
        ({"hp": "6/20"}, (6, 20)),
        ({"maxhp": "20"}, (20, 20)),
        ({"max_hp": "20", "hp": "6"}, (6, 20)),
        ({"current": "3", "hp": "20"}, (3, 20)),
        ({"hp": "0"}, (0, 10)),
    ],
)
def test_a_newcomer_s_track(sheet, figures):
    who = hero(**sheet)
    assert (who.hp, who.max_hp) == figures


def test_set_changes_what_is_left_or_the_maximum_alone():
    who = edited(hero(hp="20"), hp="6")
    assert (who.hp, who.max_hp) == (6, 20)
    assert [edited(who, max_hp=top).hp for top in ("30", "4")] == [6, 4]
    with pytest.raises(Malformed):
        edited(who, max_hp="0")


def test_one_declaration_gives_the_keys_the_facts_and_the_rows():
    sheet = {"ac": "15", "resist": "fire, cold", "fight": "2", "skill.lore": "1", "blade.Axe": "d8"}
    who = hero(hp="6/20", san="50", **sheet)
    assert sheet_of(who, GAME.fields) == {"hp": "20", "san": "50", **sheet}
    assert hero(**sheet_of(who, GAME.fields, fleeting=True)) == who
    facts = {"hp": 6, "max_hp": 20, "ac": 15, "san": 50, "max_san": 50}
    assert own_facts(GAME, Fight(), who) == facts
    assert own_rows(GAME, Fight(), who) == [
        *(("Hit points", "6/20"), ("Sanity", "50/50"), ("Speed", "30"), ("AC", "15 (no shield)")),
        *(("Resists", "fire, cold"), ("Skills", "Fight 2, Lore 1"), ("Axe", "d8")),
    ]
    assert supplies(who, GAME.fields) == (("Sanity", "50/50"),)


def test_an_empty_value_unsets():
    who = hero(**{"ac": "15", "skill.Fight": "2", "blade.Axe": "d8"})
    assert edited(who, **{"ac": "", "fight": "", "blade.axe": ""}) == hero()
