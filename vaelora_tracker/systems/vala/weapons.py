"""Attacks as they are typed, `+5 1d8+3 piercing + 1d6 fire ranged`, and which one is meant."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr, plain_minus
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import pick, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.systems.vala.damage_types import read_type, split_qualities
from vaelora_tracker.systems.vala.sheet import Attack, Damage, Fighter

_KIND = re.compile(r"\b(ranged|melee|spell)\b")
_FILLER = re.compile(r"\b(?:to hit|damage)\b|\[(?=[^\W\d]{2})|(?<=[^\W\d]{2})\]")
_ARITHMETIC = re.compile(r"[*/×÷]|(?<![a-z])x(?![a-z])")
_JOINER = re.compile(r"\b(?:plus|and)\b|,(?![^{]*})")
_BONUS = re.compile(r"\s*([-+][0-9]+)(?=[\s,]|$)")
_TYPE = re.compile(r"(?<![\w!}%])(?!df(?![a-z]))([^\W\d_]{2,}(?:[ '-][^\W\d_]{2,})*)")

dice_of: Callable[[str], Expr] = lru_cache(maxsize=512)(parse_expr)


def read_damage(text: str, library: Library, warn: Callable[[str], None]) -> tuple[Damage, ...]:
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
            parts.append(Damage(dice=str(expr), type=type and read_type(type, library, warn)))
        elif type and not split_qualities(type)[1]:
            qualities.append(type)
        elif type:
            raise Malformed(f"`{type[:40]}` needs dice before it, as in `1d8+3 slashing`.")
    if qualities:
        if not (parts and parts[0].type):
            raise Malformed(f"`{qualities[0]}` needs a type, as in `1d8 {qualities[0]} slashing`.")
        qualified = " ".join((*qualities, parts[0].type))
        parts[0] = replace(parts[0], type=read_type(qualified, library, warn))
    return tuple(parts)


def read_attack(name: str, text: str, library: Library, warn: Callable[[str], None]) -> Attack:
    text = plain_minus(text.lower())
    kinds, text = _KIND.findall(text), _KIND.sub(" ", text)
    bonus = _BONUS.match(text)
    return Attack(
        name=name,
        hit=read_number(bonus[1], "The bonus to hit", -limits.NUMBER) if bonus else None,
        damage=read_damage(text[bonus.end() :] if bonus else text, library, warn),
        ranged="ranged" in kinds,
        spell="spell" in kinds,
    )


def write_damage(damage: Sequence[Damage]) -> str:
    return " + ".join(f"{part.dice} {part.type}".strip() for part in damage)


def write_attack(attack: Attack) -> str:
    bonus = "" if attack.hit is None else f"{attack.hit:+}"
    words = (bonus, write_damage(attack.damage), "ranged" * attack.ranged, "spell" * attack.spell)
    return " ".join(filter(None, words)) or "melee"


def typed(damage: Sequence[Damage], type: str) -> tuple[Damage, ...]:
    """The damage, with this type wherever it has none."""
    return tuple([part if part.type else Damage(dice=part.dice, type=type) for part in damage])


def attacks_of(who: Fighter) -> tuple[Attack, ...]:
    """The usual one first. With nothing on the sheet, it has neither a name nor damage."""
    if who.attacks and who.hit is None and not who.damage:
        return who.attacks
    return Attack(hit=who.hit, damage=typed(who.damage, who.type), ranged=who.ranged), *who.attacks


def choose(who: Fighter, name: str = "", *, ranged: bool | None = None) -> Attack:
    """The one named, else the first of the kind that was asked for, else the usual one."""
    if name:
        return pick(name, who.attacks, f"attack of {who.name}'s", lambda attack: attack.name)
    attacks = attacks_of(who)
    return next((attack for attack in attacks if attack.ranged == ranged), attacks[0])


def second_weapon(who: Fighter, main: Attack) -> Attack:
    """The off hand, which borrows the bonus and type that it lacks from the main one."""
    if who.offhand is None:
        return main
    type = main.damage[0].type if main.damage else who.type
    hit = main.hit if who.offhand.hit is None else who.offhand.hit
    return replace(who.offhand, hit=hit, damage=typed(who.offhand.damage, type))
