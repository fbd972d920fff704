"""Changing a sheet by a difference: `hp+=5`, `ac-=2`, `resist+=fire`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from vaelora_tracker.dice.notation import parse_expr, plain_minus
from vaelora_tracker.engine.fields import Field
from vaelora_tracker.engine.text import fold, matches, pick, read_list
from vaelora_tracker.errors import Malformed, Refusal

_DECIMAL = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")


def is_integer(text: str) -> bool:
    return bool(re.fullmatch("[-+]?[0-9]{1,9}", text))


def split_sign(key: str) -> tuple[str, str]:
    """A typed key, and the `+` or `-` that stood before its `=`."""
    sign = plain_minus(key[-1:])
    return (key[:-1], sign) if sign in ("+", "-") and fold(key[:-1]) else (key, "")


def member_meant(field: Field, who: Any, member: str) -> str:
    """The member of a family, such as a skill, that they have under this name or its start."""
    held = field.read(who)
    if isinstance(held, Mapping) and matches(member, held):
        return pick(member, held, field.key)
    return member


def value_now(field: Field, who: Any, member: str) -> str:
    """What a key stands at, given or not; empty if it has no value."""
    if field.now:
        now = field.now(who, member)
        return "" if now is None else str(now)
    held = field.read(who)
    if isinstance(held, Mapping):
        return next((text for name, text in held.items() if fold(name) == fold(member)), "")
    return held


def changed(field: Field, key: str, old: str, sign: str, text: str) -> str:
    """The value that comes of adding `text` to `old`, or of taking it away."""
    if field.is_list:
        held, named = read_list(old), read_list(text)
        if sign == "+":
            return ", ".join((*held, *named))
        dropped = {pick(word, held, f"item of `{key}`") for word in named}
        return ", ".join(item for item in held if item not in dropped)
    if not old:
        raise Malformed(f"`{key}` has no value to change. Give it outright, with `{key}=`.")
    if all(map(_DECIMAL.fullmatch, (old, text))) and "." in old + text:
        return f"{(Decimal(old) + Decimal(text) * int(f'{sign}1')).normalize():f}"
    amount = parse_expr(text)
    with suppress(Refusal):
        expr = parse_expr(f"{old}{sign}({amount})" if amount.groups else f"{old}{sign}{amount}")
        return str(expr)
    raise Malformed(f"`{key}` is {old[:60]}, which cannot be added to. Give it anew with `{key}=`.")
