"""The sheet keys `power.NAME` and `counter.NAME`."""

from functools import partial
from typing import Any

from vaelora_tracker import limits as sizes
from vaelora_tracker.engine.fields import Field, Value
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import check_name, fold
from vaelora_tracker.errors import Malformed, OverLimit
from vaelora_tracker.powers import counters, limits
from vaelora_tracker.powers.checking import Checker
from vaelora_tracker.powers.text import read_power


def write_power(ruleset: Ruleset[Any], who: Combatant, value: Value) -> Combatant:
    """A power that takes another's place starts fresh. The text `library` copies the library's."""
    name = check_name(value.member)
    if '"' in name or "=" in name:
        raise Malformed(f"A power's name cannot hold a quote or `=`, as `{name}` does.")
    old = next((other for other in who.powers if fold(other) == fold(name)), name)
    brought = {other: powers for other, powers in who.brought.items() if other != old}
    if fold(value.text) in ("", "none"):
        left = {other: text for other, text in who.powers.items() if other != old}
        return replace(limits.with_spent(who, old), powers=left, brought=brought)
    text = (
        value.library.find(PowerEntry, name).does if fold(value.text) == "library" else value.text
    )
    text = Checker(ruleset, value.library, who, value.warn).spelled_out(name, text)
    if who.powers.get(name) == text:
        return who
    if old not in who.powers and len(who.powers) >= sizes.POWERS:
        raise OverLimit(f"{who.name} is at the limit of {sizes.POWERS} powers.")
    texts = {**who.powers, old: text}
    renamed = {name if other == old else other: text for other, text in texts.items()}
    if powers := ruleset.powers_brought(value.library, read_power(text).always):
        brought[name] = powers
    return replace(limits.with_spent(who, old), powers=renamed, brought=brought)


def _count_now(who: Combatant, member: str) -> int | None:
    name = counters.find(who, member)
    return None if name is None else who.counters[name].left


def power_fields(ruleset: Ruleset[Any]) -> tuple[Field, ...]:
    return (
        Field(
            "counter",
            "A counter: `3`, `2/3`, or `3 per=turn`, `round`, `fight` or `day`",
            lambda who, value: counters.counted(who, value.member, value.text),
            counters.as_typed,
            family=True,
            stat=False,
            now=_count_now,
            is_bonus=True,
        ),
        Field(
            "power",
            "A power's text, or `library` for the library's power of that name",
            partial(write_power, ruleset),
            lambda who: who.powers,
            family=True,
            stat=False,
            is_late=True,
        ),
    )
