"""Numbers that a step takes from the fight, as in `dc<spell_dc>` and `heal self <dealt>`."""

import re
from collections.abc import Mapping
from typing import Any

from vaelora_tracker.engine.chain import Frame, Hurt
from vaelora_tracker.engine.changes import value_now
from vaelora_tracker.engine.fields import find_field
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Illegal
from vaelora_tracker.powers import counters

_VALUE = re.compile(r"<([^\W\d][\w. ]*)([-+][0-9]{1,6})?>")
_WHOLE = re.compile(r"[-+]?[0-9]+")


def has_values(line: str) -> bool:
    return "<" in line and not line.lower().startswith("say ") and bool(_VALUE.search(line))


def filled(fight: Fight[Any], table: Table, frame: Frame, line: str) -> str:
    if not has_values(line):
        return line

    def number(found: re.Match[str]) -> str:
        return str(_value(fight, table, frame, found[1].strip()) + int(found[2] or 0))

    return _VALUE.sub(number, line).replace("+-", "-")


def as_known(ruleset: Ruleset[Any], who: Combatant, line: str) -> str:
    """For reading: with the numbers that the sheet has now, and the others as they are written."""

    def number(found: re.Match[str]) -> str:
        field = next((one for one in ruleset.fields if one.key == found[1]), None)
        text = value_now(field, who, "") if field and isinstance(who, field.of) else ""
        return str(int(text) + int(found[2] or 0)) if _WHOLE.fullmatch(text) else found[0]

    return _VALUE.sub(number, line).replace("+-", "-") if has_values(line) else line


def _value(fight: Fight[Any], table: Table, frame: Frame, name: str) -> int:
    word, _, type = name.lower().partition(" ")
    if word in ("dealt", "taken"):
        return 1 if frame.is_draft else _harm(table, frame, word, type)
    who = fight.holder(frame.owner)
    if counter := counters.find(who, name, whole=True):
        return max(who.counters[counter].left, frame.is_draft)
    field, member = find_field(name, table.ruleset.fields)
    if frame.is_draft:
        return 1
    has_key = frame.owner != SCENE and isinstance(who, field.of)
    text = value_now(field, who, member) if has_key else ""
    if not _WHOLE.fullmatch(text):
        raise Illegal(
            f"{frame.name} needs a number for the `{name}` of {who.name}. "
            f"Give one with `set {who.tag or 'WHO'} {name}=N`."
        )
    return int(text)


def _harm(table: Table, frame: Frame, word: str, type: str) -> int:
    """What this power has dealt to its targets, or the last harm that its owner took."""
    hurts = table.chain.all_hurts
    if word == "taken":
        return sum(_part(hurt, type) for hurt in [h for h in hurts if h.who == frame.owner][-1:])
    targets = frame.roles.get("target", ())
    return sum(_part(hurt, type) for hurt in hurts[frame.hurts_before :] if hurt.who in targets)


def _part(hurt: Hurt, type: str) -> int:
    if not type:
        return hurt.amount + hurt.beyond
    if isinstance(hurt.types, Mapping):
        return sum(amount for one, amount in hurt.types.items() if fold(one) == fold(type))
    return hurt.amount if fold(type) in map(fold, hurt.types) else 0
