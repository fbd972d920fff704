"""A plain combatant and its keys. Each field's name and default is part of the save format."""

from collections.abc import Mapping

from msgspec import field

from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import fields, fight
from vaelora_tracker.engine.fields import Field, Value
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold


class Figure(fight.Combatant, frozen=True, kw_only=True):
    max_hp: int = 10
    hp: int = 10
    ac: int = 10
    hit: str = "0"
    damage: str = "1"
    init_dice: str = ""
    init_roll: int | None = None
    acted: bool = False
    keys: Mapping[str, str] = field(default_factory=dict)


Fight = fight.Fight[Figure]


def _write_init(who: Figure, value: Value) -> Figure:
    if "d" in value.text.lower():
        roll = who.init_roll if value.is_relative else None
        return replace(who, init_dice=str(parse_expr(value.text)), init=None, init_roll=roll)
    return replace(who, init=fields.INIT.write(who, value).init, init_dice="", place=())


def _write_any(who: Figure, value: Value) -> Figure:
    name = next((key for key in who.keys if fold(key) == fold(value.member)), value.member)
    return replace(who, keys={k: v for k, v in {**who.keys, name: value.text}.items() if v})


FIELDS = (
    *fields.supply("hp", "Hit points"),
    Field("init", "A number, or dice", _write_init, lambda c: c.init_dice or fields.INIT.read(c)),
    fields.number("ac", "What an attack must reach, 10 if not given"),
    fields.dice("hit", "A bonus to a d20, or the dice, for attacks", is_bonus=True),
    fields.dice("damage", "What a hit deals, 1 if not given"),
    Field("key", "Any other key", _write_any, lambda who: who.keys, family=True, takes_any=True),
)
