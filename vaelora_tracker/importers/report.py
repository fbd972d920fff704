"""Tells the GM what an import lost, read, guessed and stored."""

from collections.abc import Iterator, Sequence
from typing import Any

from vaelora_tracker.engine import roster
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Creature, Group
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.report import combatant_json
from vaelora_tracker.engine.text import counted, listed
from vaelora_tracker.importers.prose.draft import ROUTINE
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.library.keeping import Change, Receipt
from vaelora_tracker.library.trying import scratch_table


def what_was_read(reading: Reading) -> Iterator[str]:
    if reading.roster:
        names = [f"{m.count} {m.name}" if m.count > 1 else m.name for m in reading.roster]
        yield f"Read {counted(len(names), 'creature')}: {listed(names, most=40)}"
    for kind in dict.fromkeys(kind for kind, _ in reading.others):
        names = [entry.name for other, entry in reading.others if other == kind]
        yield f"Read {len(names)} of the kind {kind}: {listed(names, most=12)}"
    for group in reading.groups:
        yield f"Read the group {group.name}: {group.facts()}"


def losses(reading: Reading) -> Iterator[str]:
    """Yield what the file holds and a fight will lack, each with what to do about it."""
    yield from (f"Left out: {line}" for line in reading.left_out.lines())
    if spells := sorted(reading.lacking_spells):
        yield (
            f"Left out: the effects of {counted(len(spells), 'spell')} that the library lacks: "
            f"{listed(spells)}. Casting one only pays for it; `power` can give it steps."
        )
    yield from (f"Warning: {line}" for line in reading.warnings.lines())


def extents(reading: Reading) -> Iterator[str]:
    """Yield how many entries of stat blocks run whole, and the names of those that do not."""
    whole, part, text = (reading.coverage.names(extent) for extent in ("whole", "part", "text"))
    if total := len(whole) + len(part) + len(text):
        yield (
            f"{counted(total, 'entry', 'entries')}: {len(whole)} run whole, "
            f"{len(part)} in part, {len(text)} as text"
        )
    for label, names in (("In part", part), ("As text", text)):
        if names:
            yield f"{label}: {listed(names, most=12)}"
    if part or text:
        yield "What is not run is shown in its turn, for you to carry out; `power WHO` lists it."


def guesses(reading: Reading) -> Iterator[str]:
    """Yield what was assumed or guessed, and last the trivia, counted on one line."""
    if types := sorted(entry.name.lower() for entry in reading.new_damage_types):
        names = listed(types, most=20)
        yield f"Damage types that {reading.ruleset.title} lacks, and that are kept: {names}"
    yield from (f"Guessed: {line}" for line in reading.guessed.lines())
    yield from (f"Assumed: {line}" for line in reading.assumed.lines(most=3, without=ROUTINE))
    trivia = [counted(number, *what) for what, number in reading.passed_over.items()]
    if fields := [f"`{key[:30]}`" for key in reading.unused_fields]:
        trivia.append(
            f"{counted(len(fields), 'field')} with no place on a sheet ({listed(fields)})"
        )
    if routine := reading.assumed.count(ROUTINE):
        trivia.append(f"{counted(routine, 'routine assumption')}, such as being in range")
    if trivia:
        yield f"Passed over: {'; '.join(trivia)}."


def _names(changes: Sequence[Change], most: int = 40) -> str:
    return listed([change.entry.name for change in changes], most=most)


def what_was_stored(receipt: Receipt, *, is_dry: bool) -> Iterator[str]:
    def having(outcome: str) -> list[Change]:
        return [change for change in receipt.changes if change.outcome == outcome]

    def is_reworded(change: Change) -> bool:
        return (
            change.old is not None and replace(change.old, help=change.entry.help) == change.entry
        )

    verb = "Would replace" if is_dry else "Replaced"
    if same := having("same"):
        yield f"Already in the library, and the same: {_names(same, 12)}"
    if reworded := [change for change in having("shipped") if is_reworded(change)]:
        yield f"The game's own numbers, with your description: {_names(reworded, 12)}"
    if shipped := [change for change in having("shipped") if not is_reworded(change)]:
        yield f"{verb} the game's own {_names(shipped)}; delete the stored file to go back"
        for entry, _, old, _ in shipped[:10]:
            yield f"  {entry.name} was {old and old.facts()}, and is {entry.facts()}"
    for path in dict.fromkeys(change.old_file for change in having("by hand")):
        hidden = [change for change in having("by hand") if change.old_file == path]
        yield f"{verb} your {_names(hidden)}; {path} is left as it is"
    if kept := having("kept"):
        way_back = f"; `vaelora import` brings the old back from {receipt.archive}"
        yield f"{verb} the earlier {_names(kept)}{way_back if receipt.archive else ''}"
    number = counted(len(receipt.changes) - len(same), "entry", "entries")
    if is_dry:
        yield f"Nothing was stored: this was a dry run. It would store {number}."
    elif receipt.file:
        yield f"Stored {number} in {receipt.file}"
    else:
        yield "There was nothing new to store."
    groups = [change.entry.name for change in receipt.changes if isinstance(change.entry, Group)]
    if groups and not is_dry:
        yield f"In a fight, {listed([f'`load {name}`' for name in groups], 'or')} brings them in."


def combatants_json(reading: Reading) -> list[dict[str, Any]]:
    """Return the roster and the encounters' members, each as if alone in a fight."""
    listed_names = {member.name for member in reading.roster}
    members = [m for group in reading.groups for m in group.members if m.name not in listed_names]
    return [data for member in (*reading.roster, *members) for data in _json(reading, member)]


def _json(reading: Reading, creature: Creature) -> Iterator[dict[str, Any]]:
    table = scratch_table(reading.ruleset, reading.library)
    fight: Fight[Any] = roster.add(Fight(), table, [creature])
    for who in fight:
        data = combatant_json(reading.ruleset, fight, who)
        data = {**data, "unread": reading.coverage.unread(creature.name)}
        yield data if creature.count > 1 else {**data, "name": creature.name}
