"""Reads and changes counters, such as legendary actions, slots, arrows or a clock."""

import re
from collections.abc import Mapping

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.fight import Combatant, Counter, Period
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import check_name, fold, matches, pick, read_number
from vaelora_tracker.errors import Malformed

PERIODS: tuple[Period, ...] = ("turn", "round", "fight", "rest", "day")

_VALUE = re.compile(
    r"([-+]?[0-9]+)(?:\s*/\s*([0-9]+))?(?:(?:\s*/\s*|[\s,]+per[=\s]\s*)([^\W\d]+))?", re.IGNORECASE
)


def find(who: Combatant, word: str, *, whole: bool = False) -> str | None:
    """Returns a counter's name as it is stored. A plural and a singular mean the same."""
    wanted = fold(word).removesuffix("s")
    for name in who.counters:
        if fold(name).removesuffix("s") == wanted:
            return name
    return None if whole or not matches(word, who.counters) else pick(word, who.counters, "counter")


def counted(who: Combatant, name: str, text: str) -> Combatant:
    """Sets a counter to `N[/MAX] [per=…]`, or moves it by `±N`. `none` or nothing removes it."""
    name = find(who, name, whole=True) or check_name(name).lower()
    if fold(text) in ("", "none"):
        return replace(who, counters={n: c for n, c in who.counters.items() if n != name})
    return with_counter(who, name, _read(who.counters.get(name, Counter()), plain_minus(text)))


def _read(old: Counter, text: str) -> Counter:
    found = _VALUE.fullmatch(text.strip())
    if not found or (found[1][0] in "+-" and (found[2] or found[3])):
        raise Malformed(f"Cannot read `{text[:40]}` as a count. Try `3`, `2/3 per=day` or `-1`.")
    number = read_number(found[1], "A count", -limits.NUMBER)
    if found[1][0] in "+-":
        return moved(old, number)
    if not found[2] and not found[3]:
        return replace(old, left=number, top=old.top if old.top is None else max(old.top, number))
    top = read_number(found[2], "The most") if found[2] else number
    if number > top:
        raise Malformed(f"In `{text[:40]}`, {number} is more than the most, {top}.")
    per = _read_period(found[3]) if found[3] else old.per
    return replace(old, left=number, top=top, per=per)


def _read_period(word: str) -> Period:
    return "round" if word.lower() == "r" else pick(word, PERIODS, "period")


def moved(counter: Counter, by: int) -> Counter:
    top = limits.NUMBER if counter.top is None else counter.top
    return replace(counter, left=min(max(counter.left + by, 0), top))


def with_counter(who: Combatant, name: str, counter: Counter) -> Combatant:
    return replace(who, counters={**who.counters, name: counter})


def figures(counter: Counter) -> str:
    return str(counter.left) if counter.top is None else f"{counter.left}/{counter.top}"


def as_typed(who: Combatant) -> Mapping[str, str]:
    """Returns their counters as keys. One that fills by itself is written full."""
    return {
        name: f"{counter.top} per={counter.per}" if counter.per else figures(counter)
        for name, counter in who.counters.items()
    }
