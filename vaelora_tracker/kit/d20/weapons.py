"""Attacks as a sheet holds them and as they are typed: `+5 1d8+3 piercing + 1d6 fire ranged`."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.dice.numbers import plain_minus
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.d20.damage_types import UNTYPED_WORD, TypeReader, split_qualities

_KINDS = ("ranged", "spell", "thrown", "remote")
_KIND = re.compile(rf"\b(melee|{'|'.join(_KINDS)})\b")
_FILLER = re.compile(r"\b(?:to hit|damage)\b|\[(?=[^\W\d]{2})|(?<=[^\W\d]{2})\]")
_ARITHMETIC = re.compile(r"[*/×÷]|(?<![a-z])x(?![a-z])")
_JOINER = re.compile(r"\b(?:plus|and)\b|,(?![^{]*})")
_BONUS = re.compile(r"\s*([-+][0-9]+)(?=[\s,]|$)")
_TYPE = re.compile(r"(?<![\w!}%])(?!df(?![a-z]))([^\W\d_]{2,}(?:[ '-][^\W\d_]{2,})*)")

dice_of: Callable[[str], Expr] = lru_cache(maxsize=512)(parse_expr)


class Damage(Struct, frozen=True, kw_only=True):
    """Dice, or a number, of one type of damage."""

    dice: str
    type: str = ""


class Weapon(Struct, frozen=True, kw_only=True):
    """A weapon or a natural attack, as a sheet lists it."""

    name: str = ""
    hit: int | None = None
    """The whole bonus; without one, the ability's modifier serves."""
    damage: tuple[Damage, ...] = ()
    ranged: bool = False
    spell: bool = False
    thrown: bool = False
    """It is made in melee, or at range on someone in another zone."""
    remote: bool = False
    """It is a melee attack for which the attacker need not come near."""
    words: tuple[str, ...] = ()
    """What a weapon of the library adds to the words of its rolls, such as `finesse`."""


def read_damage(text: str, read_type: TypeReader) -> tuple[Damage, ...]:
    text = _FILLER.sub(" ", text.lower())
    if not _ARITHMETIC.search(text):
        # These are a stat block's brackets, as in `(1d8+3 slashing)`.
        text = re.sub("[()]", " ", text)
    pieces = _TYPE.split(_JOINER.sub("+", text))
    parts, qualities = [], []
    for dice, type in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if dice := dice.strip(" +"):
            expr = parse_expr(dice)
            if expr.is_pool:
                raise Malformed(f"Damage is summed, but `{expr}` counts successes.")
            parts.append(Damage(dice=str(expr), type=type and read_type(type)))
        elif type and not split_qualities(type)[1]:
            qualities.append(type)
        elif type:
            raise Malformed(f"`{type[:40]}` needs dice before it, as in `1d8+3 slashing`.")
    if qualities:
        if not (parts and parts[0].type):
            raise Malformed(f"`{qualities[0]}` needs a type, as in `1d8 {qualities[0]} slashing`.")
        parts[0] = replace(parts[0], type=read_type(" ".join((*qualities, parts[0].type))))
    return tuple(parts)


def read_attack(name: str, text: str, read_type: TypeReader) -> Weapon:
    text = plain_minus(text.lower())
    kinds, text = _KIND.findall(text), _KIND.sub(" ", text)
    bonus = _BONUS.match(text)
    return Weapon(
        name=name,
        hit=read_number(bonus[1], "The bonus to hit", -limits.NUMBER) if bonus else None,
        damage=read_damage(text[bonus.end() :] if bonus else text, read_type),
        ranged="ranged" in kinds,
        spell="spell" in kinds,
        thrown="thrown" in kinds,
        remote="remote" in kinds,
    )


def write_damage(damage: Sequence[Damage]) -> str:
    """Dice with no type would be read as the next part's, so there they say `untyped`."""
    parts = [f"{part.dice} {part.type or UNTYPED_WORD}" for part in damage]
    return " + ".join(parts).removesuffix(f" {UNTYPED_WORD}")


def write_attack(attack: Weapon) -> str:
    bonus = "" if attack.hit is None else f"{attack.hit:+}"
    kinds = [kind for kind in _KINDS if getattr(attack, kind)]
    return " ".join(filter(None, (bonus, write_damage(attack.damage), *kinds))) or "melee"


def with_type(damage: Sequence[Damage], type: str) -> tuple[Damage, ...]:
    """The damage, with this type wherever it has none."""
    return tuple([part if part.type else Damage(dice=part.dice, type=type) for part in damage])


def choose(attacks: Sequence[Weapon], *, ranged: bool | None) -> Weapon:
    """The first attack of the kind that was asked for, else the usual one."""
    return next(
        (one for one in attacks if one.ranged == ranged or (ranged and one.thrown)), attacks[0]
    )


def off_hand(second: Weapon, main: Weapon, usual_type: str) -> Weapon:
    """The second weapon, which borrows the bonus and the type that it lacks from the main one."""
    type = main.damage[0].type if main.damage else usual_type
    hit = main.hit if second.hit is None else second.hit
    return replace(second, hit=hit, damage=with_type(second.damage, type))


def quoted(name: str) -> str:
    """An attack's name as a word of `attack`. Bare, one called Bonus would read as the cost."""
    return name and '"' + name.replace('"', '""') + '"'


def is_maximum(dice: Sequence[Expr], points: int) -> bool:
    """Whether these points are the most that the dice can show. Plain numbers never are."""
    has_dice = any(expr.groups for expr in dice)
    return has_dice and points >= sum(expr.span[1] + expr.modifier for expr in dice)
