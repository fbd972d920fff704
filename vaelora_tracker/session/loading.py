"""What `load` means by a word: something in the library, or a file."""

import os
import re
from pathlib import Path
from typing import Any

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Creature, Group, Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, listed, matches, pick, suggest
from vaelora_tracker.errors import Ambiguous, Illegal, Unknown
from vaelora_tracker.language.shared.groups import bring, numbered_afresh
from vaelora_tracker.language.step import Change
from vaelora_tracker.language.tokens import quote, unquote
from vaelora_tracker.language.verb import Scope, Suggestion
from vaelora_tracker.library.loading import recent_library
from vaelora_tracker.storage.disk.paths import typed_path

_BESTIARY = 20
"""A file of stat blocks with more creatures than this is not meant for one fight."""


def _choices(library: Library) -> list[Group | Creature]:
    """A group comes before a creature of its name, which `add` still reaches."""
    every: list[Group | Creature] = [*library.all(Creature), *library.all(Group)]
    return list({fold(entry.name): entry for entry in every}.values())


def suggestions(scope: Scope) -> list[Suggestion]:
    library = recent_library(scope.table.ruleset)
    entries = (*library.all(Group), *library.all(Creature))
    return [Suggestion(entry.name, entry.facts()) for entry in entries]


def bare_text(raw: str) -> str:
    return unquote(raw) if raw.startswith('"') else raw


def split_option(raw: str, word: str) -> tuple[str, str]:
    """The text, and the value of a last `--word VALUE` or `word=VALUE`."""
    found = re.search(rf"\s(?:--{word}[\s=]|{word}=)\s*(\S.*)$", raw)
    return (raw[: found.start()].strip(), bare_text(found[1].strip())) if found else (raw, "")


def _find(library: Library, raw: str) -> Group | Path:
    name = bare_text(raw)
    choices = _choices(library)
    found = next((entry for entry in choices if fold(entry.name) == fold(name)), None)
    if found is None:
        if os.path.isfile(path := typed_path(raw)):  # noqa: PTH113  (that one can raise)
            return Path(path)
        if not matches(name, choices, lambda entry: entry.name):
            near = suggest(name, (entry.name for entry in choices))
            raise Unknown(f"No file, and nothing in the library, is called `{name[:200]}`.{near}")
        groups = matches(name, library.all(Group), lambda group: group.name)
        found = pick(name, groups or choices, "group", lambda entry: entry.name)
    return found if isinstance(found, Group) else Group(name=found.name, members=(found,))


def describe(ruleset: Ruleset[Any], raw: str) -> str:
    found = _find(recent_library(ruleset), split_option(raw, "encoding")[0])
    if isinstance(found, Path):
        return f"Read the file {found.name}, and add who is in it"
    return f"Load {found.name}: {found.facts() or 'nobody'}"


def action(ruleset: Ruleset[Any], library: Library, raw: str) -> Change:
    raw, encoding = split_option(raw, "encoding")
    found = _find(library, raw)
    group, report, doubts = (
        (found, [], []) if isinstance(found, Group) else _read(ruleset, library, found, encoding)
    )
    if group.is_empty:
        raise Illegal(f"{group.name} holds nobody.")

    def run(fight: Fight[Any], table: Table) -> Fight[Any]:
        if not fight.running:
            fight = numbered_afresh(fight, (member.name for member in group.members))
        fight = bring(fight, table, group, f"from {found.name}")
        table.show(*report)
        for doubt in doubts:
            table.warn(doubt)
        return fight

    return run


def _read(
    ruleset: Ruleset[Any], library: Library, path: Path, encoding: str
) -> tuple[Group, list[str], list[str]]:
    """Who is to be added, what was guessed, and what the GM must not miss."""
    from vaelora_tracker.importers import report
    from vaelora_tracker.importers.recognise import Source

    reading = Source(path, encoding).read(ruleset, library)
    if len(reading.groups) > 1:
        names = listed([group.name for group in reading.groups])
        raise Ambiguous(
            f"{path.name} holds several groups: {names}. "
            "`import` stores them; then `load` one by its name."
        )
    if not (reading.groups or reading.roster):
        raise Illegal(f"{path.name} holds no creatures. `import` stores what it does hold.")
    group = reading.groups[0] if reading.groups else reading.everyone()
    are_lone_foes = all(one.count == 1 and one.side == "foe" for one in group.members)
    if are_lone_foes and not (reading.groups or reading.is_roster) and group.members[_BESTIARY:]:
        word = quote(str(path))
        raise Illegal(
            f"{path.name} holds {len(group.members):,} creatures and no encounter, so it is a "
            f"bestiary. `import {word}` stores them; then `add` those that you want."
        )
    used = {member.name for member in group.members}
    if unused := [member.name for member in reading.roster if member.name not in used]:
        reading.left_out.add(f"{listed(unused)}: not in {group.name}.")
    if reading.others:
        names = listed([entry.name for _, entry in reading.others], most=4)
        reading.left_out.add(f"{names}: only `import` stores these.")
    return group, [*report.extents(reading), *report.guesses(reading)], list(report.losses(reading))
