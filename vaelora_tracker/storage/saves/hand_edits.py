"""Takes in a save that was edited by hand: fills in the obvious, and refuses the rest."""

import re
from typing import Any, NoReturn

from vaelora_tracker import limits
from vaelora_tracker.engine import roster
from vaelora_tracker.engine.fields import Value, find_field, sheet_of
from vaelora_tracker.engine.fight import Combatant, Fight, Id, Status
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import check_name, fold, printable
from vaelora_tracker.errors import Malformed, OverLimit, Refusal
from vaelora_tracker.storage.disk.records import plain, validated
from vaelora_tracker.storage.saves import coherence
from vaelora_tracker.storage.saves.coherence import label, naming

_LONGEST_TAG = 12
_LONGEST_CLOCK = 10**11


def accept(ruleset: Ruleset[Any], fight: Fight[Any], tables: object) -> Fight[Any]:
    """Return the fight with the combatants of these tables in it, checked as a whole."""
    fight = _enrol(ruleset, fight, tables)
    for who in list(fight):
        with naming(label(who)):
            fight = fight.put(_mended(fight, who))
            _check_sheet(ruleset, fight[who.id])
    with naming("[fight]"):
        fight = _mended_round(fight)
    coherence.check(ruleset, fight)
    if fight.active is not None:
        active = fight[fight.active]
        if ruleset.initiative(fight, active) is None:
            raise Malformed(f"[fight]: `active` is {active.name}, who has no place in the order.")
    coherence.try_out(ruleset, fight, fight)
    return fight


def check_limits(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant | None) -> None:
    """Raise OverLimit if `accept` would: for this combatant, or with None for the fight."""
    try:
        if who is None:
            validated(
                coherence.fight_type(ruleset), plain(replace(fight, combatants={})), "the fight"
            )
            _mended_round(fight)
        else:
            validated(ruleset.combatant_type, plain(who), who.name)
            with naming(who.name):
                _check_sheet(ruleset, _mended(fight, who))
    except Refusal as refusal:
        if isinstance(refusal, OverLimit):
            raise


def _within(key: str, value: int | None, low: int, high: int = limits.NUMBER) -> None:
    if value is not None and not low <= value <= high:
        kind = OverLimit if value > high or value < low < 0 else Malformed
        raise kind(f"`{key}` must be from {low:,} to {high:,}, not {value:,}.")


def _enrol(ruleset: Ruleset[Any], fight: Fight[Any], tables: object) -> Fight[Any]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Malformed("each combatant needs the heading [[combatant]], in double brackets.")
    if len(tables) > limits.COMBATANTS:
        raise OverLimit(f"it is over the limit of {limits.COMBATANTS:,} combatants.")
    given = [table["id"] for table in tables if isinstance(table.get("id"), int)]
    last_id = max(0, fight.last_id, *given, *(who.id for who in fight.remembered))
    everyone: dict[int, Combatant] = {}
    for number, table in enumerate(tables, 1):
        name = table.get("name")
        place = f"combatant {printable(name[:60]) if name and isinstance(name, str) else number}"
        last_id += "id" not in table
        who = validated(ruleset.combatant_type, {"id": last_id, **table}, place)
        if who.id < 1:
            raise Malformed(f"{place}: `id` must be 1 or more.")
        if (other := everyone.setdefault(who.id, who)) is not who:
            raise Malformed(
                f"{place}: `id` is the same as that of {other.name}. Leave it out to get a new one."
            )
    return replace(fight, last_id=last_id, combatants=dict(sorted(everyone.items())))


def _mended(fight: Fight[Any], who: Combatant) -> Combatant:
    with naming("`name`"):
        who = replace(who, name=check_name(who.name))
    tag = fold(who.tag) or roster.new_tag(fight, who)
    if not (tag.isalnum() and tag[0].isalpha()) or len(tag) > _LONGEST_TAG or tag in roster.LISTS:
        raise Malformed("`tag` must be a few letters and digits, a letter first.")
    statuses = [
        _mended_status(who, _without_the_deleted(fight, status), f"statuses[{number}]")
        for number, status in enumerate(who.statuses, 1)
    ]
    return replace(
        who,
        tag=tag,
        statuses=tuple(statuses),
        engaged=tuple(other for other in who.engaged if other in fight),
        attacked=tuple(other for other in who.attacked if other in fight),
        held_by=who.held_by if who.held_by in fight else None,
    )


def _without_the_deleted(fight: Fight[Any], status: Status) -> Status:
    """Return the status without references to the deleted, as after `remove`."""

    def is_deleted(who: Id | None) -> bool:
        return who is not None and 0 < who <= fight.last_id and who not in fight

    if is_deleted(status.held_by):
        status = replace(status, held_by=None)
    if is_deleted(status.source):
        status = replace(status, source=None)
    return replace(status, owner=None) if is_deleted(status.owner) and not status.until else status


def _mended_status(bearer: Combatant, status: Status, key: str) -> Status:
    _within(f"{key}.rounds", status.rounds, 1, limits.ROUNDS)
    _within(f"{key}.dice", status.dice, -limits.DICE, limits.DICE)
    if status.until and status.owner is None:
        status = replace(status, owner=bearer.id)
    with naming(f"`{key}.name`"):
        return replace(status, name=check_name(status.name).lower())


def _mended_round(fight: Fight[Any]) -> Fight[Any]:
    _within("round", fight.round, 0)
    _within("number", fight.number, 0)
    _within("clock", fight.clock, 0, _LONGEST_CLOCK)
    for name, number in fight.numbers.items():
        _within(f"numbers.{name[:60]}", number, 0)
    for number, reminder in enumerate(fight.reminders, 1):
        _within(f"reminders[{number}].round", reminder.round, 1, limits.ROUNDS)
    if fight.active is not None:
        # Whoever is given the turn by hand must not get another this round.
        fight = replace(fight, passed=(*fight.passed, fight.active))
    # Deleting a combatant's table is enough to remove them.
    lists: dict[str, Any] = {
        key: tuple(dict.fromkeys(who for who in getattr(fight, key) if who in fight))
        for key in coherence.TURN_LISTS
    }
    lists["due_after"] = tuple(pair for pair in fight.due_after if pair[0] in fight)
    return replace(fight, **lists)


class _NeedsLibrary(Exception):
    pass


class _NoLibrary(Library):
    """A save outlives changes to the library, so a key that looks there is not checked."""

    def all(self, of_type: object) -> NoReturn:
        raise _NeedsLibrary

    def get(self, of_type: object, name: str) -> NoReturn:
        raise _NeedsLibrary


def _check_sheet(ruleset: Ruleset[Any], who: Combatant) -> None:
    """Refuse a sheet with a value that `set` would not take."""
    fields = [field for field in ruleset.fields if isinstance(who, field.of)]
    by_key = {field.key: field for field in fields if not field.family}
    try:
        sheet = sheet_of(who, fields, fleeting=True)
    except Exception as error:
        raise Malformed(f"its sheet cannot be read: {printable(str(error)[:200])}") from None
    for key, text in sheet.items():
        with naming(f"`{key[:60]}`"):
            field, member = (by_key[key], "") if key in by_key else find_field(key, fields)
            if field.fleeting:
                # Wounds and the like add up in play, to more than can be typed at once.
                text = re.sub("[0-9]{7,12}", str(limits.NUMBER), text)
            try:
                field.write(who, Value(text, member, _NoLibrary(), lambda warning: None))
            except _NeedsLibrary:
                continue
