"""A step of history holds its events, and the before and after of what it changed."""

from typing import Any

from msgspec import Struct, field

from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.records import defaults, replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import Illegal, Refusal
from vaelora_tracker.storage.disk.records import plain, validated
from vaelora_tracker.storage.saves import coherence
from vaelora_tracker.storage.saves.step_record import StepRecord

Data = dict[str, Any]
Change = tuple[Data | None, Data | None]
FIGHT = "fight"


class StoryStep(Struct, frozen=True, kw_only=True):
    id: int
    parent: int = 0
    line: str
    format: int = 1
    fight: int = 0
    """The number of the fight in which it was made; between fights, of the last one."""
    round: int = 0
    events: tuple[Event, ...] = ()
    changes: dict[str, Change] = field(default_factory=dict)
    """Under `fight` or a combatant's id: the keys that differ, before and after. None is absent."""
    record: StepRecord | None = None
    """A step of format 1 has none."""


class JournalStep(StoryStep, frozen=True, kw_only=True):
    """What one `undo` takes back."""

    replaces: int = 0
    """For a `mend`, the first of the steps that it takes out of the story."""
    again: tuple[StoryStep, ...] = ()
    """The steps that it puts in their place."""
    sitting: str = ""
    """The mark of the sitting that made it. See `sittings`."""


def _change(old: Any, new: Any) -> tuple[Data, Data]:
    """Return the fields that differ. As in a snapshot, one that equals its default is left out."""
    if old.__class__ is not new.__class__:
        return plain(old), plain(new)
    before: Data = {}
    after: Data = {}
    for name, default in defaults(old.__class__).items():
        was, now = getattr(old, name), getattr(new, name)
        if was is not now and name != "combatants" and was != now:
            if was != default:
                before[name] = plain(was)
            if now != default:
                after[name] = plain(now)
    return before, after


def diff(before: Fight[Any], after: Fight[Any]) -> dict[str, Change]:
    changes: dict[str, Change] = {}
    if any(change := _change(before, after)):
        changes[FIGHT] = change
    for who in {**before.combatants, **after.combatants}:
        old, new = before.combatants.get(who), after.combatants.get(who)
        if old is None or new is None:
            changes[str(who)] = plain(old), plain(new)
        elif old is not new and old != new:
            changes[str(who)] = _change(old, new)
    return changes


def apply(
    ruleset: Ruleset[Any], fight: Fight[Any], step: StoryStep, *, back: bool, verb: str = ""
) -> Fight[Any]:
    """Undo or redo a step, but only if the fight is still as that step left or found it."""
    try:
        after = _applied(ruleset, fight, step, back)
        coherence.check(ruleset, after)
        has_left = any(who.id not in after for who in fight)
        touched = [who for who in after if has_left or str(who.id) in step.changes]
        coherence.try_out(ruleset, after, touched)
    except Refusal as refusal:
        raise Illegal(
            f"`{step.line[:60]}` no longer fits the fight, which was edited since, "
            f"so it cannot be {verb or ('undone' if back else 'redone')}. See {refusal}"
        ) from None
    return after


def _applied(ruleset: Ruleset[Any], fight: Fight[Any], step: StoryStep, back: bool) -> Fight[Any]:
    combatants = {str(who.id): who for who in fight}
    for key, change in step.changes.items():
        expected, wanted = reversed(change) if back else change
        if key == FIGHT:
            data = _patched(plain(replace(fight, combatants={})), expected, wanted, "[fight]")
            fight = validated(coherence.fight_type(ruleset), data, "[fight]", ours=True)
            continue
        who = combatants.pop(key, None)
        place = coherence.label(who) if who else f"id {key[:20]}"
        if (data := _patched(plain(who), expected, wanted, place)) is not None:
            combatants[key] = validated(ruleset.combatant_type, data, place, ours=True)
            if str(combatants[key].id) != key:
                raise Illegal(f"{place}: the journal has another id for them.")
    return replace(
        fight, combatants={c.id: c for c in sorted(combatants.values(), key=lambda c: c.id)}
    )


def _patched(
    current: Data | None, expected: Data | None, wanted: Data | None, place: str
) -> Data | None:
    if current is None or expected is None:
        if current is not expected:
            raise Illegal(f"{place}: {'nobody has it' if current is None else 'the id is taken'}.")
        return wanted
    # To take someone away, all of their sheet must be as it was, or an edit would go with them.
    for name in {**expected, **(current if wanted is None else wanted)}:
        table, dot, member = name.partition(".")
        members = current.get(table)
        now = members.get(member) if dot and isinstance(members, dict) else current.get(name)
        if now != expected.get(name):
            raise Illegal(f"{place}: `{name[:60]}` has changed.")
    return None if wanted is None else with_keys(current, expected, wanted)


def with_keys(data: Data, old: Data, new: Data) -> Data:
    """Return the data without the keys of `old`, and with those of `new`.

    A dotted key, which only a migration makes, stands for one member of a table.
    """
    data = dict(data)
    for name in {**old, **new}:
        table, dot, member = name.partition(".")
        if not dot:
            data.pop(name, None)
            data |= {name: new[name]} if name in new else {}
            continue
        if isinstance(members := data.get(table, {}), dict):
            members = {key: value for key, value in members.items() if key != member}
            members |= {member: new[name]} if name in new else {}
            data.pop(table, None)
            data |= {table: members} if members else {}
    return data
