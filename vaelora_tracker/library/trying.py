"""Tries users' entries out, so that a fault shows at start-up and not in the middle of a fight."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, cast

from vaelora_tracker import limits
from vaelora_tracker.engine import roster
from vaelora_tracker.engine.fields import find_field, sheet_of
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Condition, Creature, Entry, Group, Library, PowerEntry
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.status_keys import status_of
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import suggest
from vaelora_tracker.errors import Malformed, OverLimit, Refusal
from vaelora_tracker.language.shared.scenes import scene_of, set_scene
from vaelora_tracker.library.document import Document, FoundEntry
from vaelora_tracker.powers.checker import Checker

_NO_DICE = Random(0)


def scratch_table(ruleset: Ruleset[Any], library: Library) -> Table:
    return Table(ruleset, library, lambda place: _NO_DICE)


def try_creature(table: Table, creature: Creature) -> Any:
    """Return the combatant that it would be, or a refusal that names the key at fault."""

    def fault(sheet: Mapping[str, str]) -> str:
        try:
            roster.build(
                scratch_table(table.ruleset, table.library), replace(creature, sheet=sheet)
            )
        except Refusal as refusal:
            return str(refusal)
        return ""

    try:
        who = roster.build(table, creature)
        if who.tag:
            roster.add(Fight(), table, [creature])
    except Refusal as refusal:
        cause, sheet = str(refusal), creature.sheet
        key = next((key for key in sheet if fault({key: sheet[key]}) == cause), None)
        if key is None or key in cause.replace("`", " ").split() or fault({}) == cause:
            raise
        raise Malformed(f"`{key}`: {cause}") from None
    return who


def has_stats(ruleset: Ruleset[Any], creature: Creature) -> bool:
    return any(find_field(key, ruleset.fields)[0].stat for key in creature.sheet)


def looked_up(table: Table, member: Creature) -> Creature:
    """Return the member, who without stats is the library's creature of that name."""
    if has_stats(table.ruleset, member):
        return member
    known = table.library.get(Creature, member.name)
    if known is None:
        if member.side == "foe":
            near = suggest(member.name, table.library.names(Creature), 0.8)
            table.warn(f"{member.name} has no stats, and is not in the library.{near}")
        return member
    return like(known, member)


def like(known: Creature, member: Creature) -> Creature:
    side = known.side if member.side == "foe" else member.side
    return replace(member, name=known.name, side=side, sheet={**known.sheet, **member.sheet})


def spelled_out(table: Table, entry: Entry) -> Entry:
    """Return the entry with the texts of its powers, and a condition's keys, checked."""
    if not isinstance(entry, PowerEntry | Condition) and not getattr(entry, "power", None):
        return entry
    checker = Checker(table.ruleset, table.library, None, table.warn)
    if isinstance(entry, PowerEntry):
        return replace(entry, does=checker.spelled_out(entry.name, entry.does))
    if isinstance(entry, Condition):
        status_of(table, entry)
        lent = {key: text for key, text in entry.sheet.items() if key.startswith("power.")}
        lent = {key: checker.spelled_out(key.partition(".")[2], text) for key, text in lent.items()}
        return replace(entry, sheet={**entry.sheet, **lent})
    lender: Any = entry
    texts = {name: checker.spelled_out(name, text) for name, text in lender.power.items()}
    return cast(Entry, replace(lender, power=texts))


def try_entry(table: Table, kind: str, entry: Entry) -> Entry:
    """Return the entry, with a group's members looked up. Doubts go to the table's warnings."""
    entry = spelled_out(table, entry)
    if isinstance(entry, Creature):
        try_creature(table, entry)
    elif isinstance(entry, Group):
        if sum(member.count for member in entry.members) > limits.COMBATANTS:
            raise OverLimit(f"It is over the limit of {limits.COMBATANTS:,} combatants.")
        members = tuple(looked_up(table, member) for member in entry.members)
        for member in members:
            try:
                try_creature(table, member)
            except Refusal as refusal:
                raise Malformed(f"member {member.name}: {refusal}") from None
        try:
            staged = set_scene(Fight(), table, entry.scene)
        except Refusal as refusal:
            raise Malformed(f"`scene`: {refusal}") from None
        return replace(entry, members=members, scene=scene_of(table.ruleset, staged))
    elif any(field.key == kind and not field.family for field in table.ruleset.fields):
        # Gear must go onto a sheet, and come back from what `keep` would write of that sheet.
        stage = _stage(table.ruleset, kind)
        below = [k for k in table.ruleset.kinds if _stage(table.ruleset, k) < stage]
        needed = [(k, one) for k in below for one in table.library.all(table.ruleset.kinds[k])]
        alone = scratch_table(table.ruleset, Library([*needed, (kind, entry)]))
        bearer = roster.build(alone, Creature(name="Bearer", sheet={kind: entry.name}))
        roster.build(alone, Creature(name="Bearer", sheet=sheet_of(bearer, table.ruleset.fields)))
        for warning in alone.warnings:
            table.warn(warning)
    return entry


def _stage(ruleset: Ruleset[Any], kind: str) -> int:
    """Return a kind's turn to be tried, which comes after that of all it can be made of."""
    is_gear = any(field.key == kind for field in ruleset.fields)
    return {"condition": 1, "power": 2, "creature": 3, "group": 4}.get(kind, 2 * is_gear)


def sound_entries(
    ruleset: Ruleset[Any],
    base: Iterable[tuple[str, Entry]],
    documents: Sequence[Document],
    trusted: Iterable[Document] = (),
) -> Iterator[tuple[Document, FoundEntry]]:
    """Yield the entries that work. Faults and warnings are added to their documents."""
    known, skipped = list(base), set(trusted)
    stages = {kind: _stage(ruleset, kind) for kind in ruleset.kinds}
    for stage in range(5):
        library = None
        to_come = [(f.kind, f.entry) for d in documents for f in d.found if stages[f.kind] >= stage]
        for document in documents:
            for found in document.found:
                if stages[found.kind] != stage:
                    continue
                if document not in skipped:
                    # A power may name what is yet to be tried, as a boss does its reinforcements.
                    library = library or Library([*known, *to_come])
                    table, entry = scratch_table(ruleset, library), None
                    try:
                        entry = try_entry(table, found.kind, found.entry)
                    except Refusal as refusal:
                        table.warnings = [str(refusal)]
                    for text in table.warnings:
                        where = document.where(found.kind, found.place, found.entry.name)
                        (document.warnings if entry else document.faults).append(f"{where}: {text}")
                    if entry is None:
                        continue
                    found = found._replace(entry=entry)
                known.append((found.kind, found.entry))
                yield document, found
