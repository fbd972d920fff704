"""Named weapons as they are typed, `1d8+1 shoot size 2 cost 1`."""

import re

from msgspec import Struct

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import parse_expr, plain_minus
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Malformed

_HIT = re.compile(r"\s*([-+][0-9]+)[\s,]+(?=\S)")
_FIGURE = re.compile(r"\b(size|cost)\s*=?\s*([0-9]+)\b")
_SKILL = re.compile(r"\b(shoot|ranged|fight|melee)\b")
_TYPE = re.compile(r"\s([^\W\d]{3,})$")


class Weapon(Struct, frozen=True, kw_only=True):
    name: str = ""
    damage: str = "1"
    type: str = ""
    hit: int | None = None
    """The whole bonus, in place of the skill."""
    shoots: bool = False
    size: int = 0
    cost: int = 0


def read_weapon(name: str, text: str) -> Weapon:
    text = plain_minus(text.lower())
    hit = _HIT.match(text)
    text = text[hit.end() :] if hit else text
    figures = {key: read_number(number, key) for key, number in _FIGURE.findall(text)}
    damage = _SKILL.sub("", _FIGURE.sub("", text)).strip(" ,")
    if not damage:
        raise Malformed(f"{name} needs its damage, as in `1d8+1 shoot size 2 cost 1`.")
    type = _TYPE.search(damage)
    return Weapon(
        name=name,
        damage=str(parse_expr(_TYPE.sub("", damage))),
        type=type[1] if type else "",
        hit=read_number(hit[1], "The bonus to hit", -limits.NUMBER) if hit else None,
        shoots=bool({"shoot", "ranged"} & set(_SKILL.findall(text))),
        size=figures.get("size", 0),
        cost=figures.get("cost", 0),
    )


def write_weapon(weapon: Weapon) -> str:
    words = (
        "" if weapon.hit is None else f"{weapon.hit:+}",
        weapon.damage,
        weapon.type,
        "shoot" if weapon.shoots else "",
        f"size {weapon.size}" if weapon.size else "",
        f"cost {weapon.cost}" if weapon.cost else "",
    )
    return " ".join(filter(None, words))
