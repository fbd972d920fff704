"""The verbs `keep`, `load` and `import`.

The preview reads their arguments at every key, so reading one changes nothing.
"""

import re
from collections.abc import Callable
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any, NamedTuple

from vaelora_tracker.engine.library import Creature, Entry, Group
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.report import Progress
from vaelora_tracker.engine.roster import LISTS
from vaelora_tracker.engine.text import check_name, fold, listed
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.names import find_many
from vaelora_tracker.language.shared.groups import (
    creature_of,
    group_of,
    member_of,
    own_name,
    with_scene,
)
from vaelora_tracker.language.step import Change
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.language.verb import Scope, Verb
from vaelora_tracker.library import keeping
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.session import loading
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.storage.disk.paths import typed_path

_DRY_RUN = re.compile(r"\s+--dry-run\b")


class Picked(NamedTuple):
    people: list[Any]
    word: str
    """`party`, `foes` or `all`, if that is how they were named."""


def _read_chosen(scope: Scope, raw: str) -> Picked:
    people = [scope.fight[who] for who in find_many(scope.fight, raw, absent=True)]
    scope.table.say(f"Keep {listed([who.name for who in people])} in the library")
    return Picked(people, fold(raw) if fold(raw) in LISTS else "")


def _read_name(scope: Scope, raw: str) -> str:
    link, _, raw = raw.partition(" ")
    if link.lower() != "as":
        raise Malformed(f"`{link[:60]}` is left over. Usage: keep WHO [as NAME]")
    if not (raw := raw.strip()):
        raise Malformed("NAME is missing after `as`.")
    name = check_name(unquote(raw) if raw[0] == raw[-1] == '"' else raw)
    library = scope.table.library
    known = library.get(Group, name) or library.get(Creature, name)
    scope.table.say(f"as {name}")
    scope.table.foresee(f"The library has a {known.name} already" if known else "")
    return name


def _entry(session: SessionState, chosen: Picked, name: str) -> Entry:
    ruleset, first = session.ruleset, chosen.people[0]
    # A player's character keeps their own name, whatever they are filed under.
    is_filed = first.side == "pc" and fold(name) not in ("", fold(first.name))
    if len(chosen.people) == 1 and not chosen.word and not is_filed:
        creature = creature_of(ruleset, first, name or own_name(first))
        if session.library.get(Group, creature.name):
            raise Illegal(f"A group is called {creature.name}. Keep this one `as` another name.")
        known = session.library.get(Creature, creature.name)
        return replace(creature, help=known.help) if known else creature
    if not (name or chosen.word):
        raise Malformed("Several need a name between them. Add `as NAME`.")
    foes = {who.id for who in session.fight if who.side == "foe"}
    has_the_foes = foes and foes <= {who.id for who in chosen.people}
    group = group_of(name or chosen.word, (member_of(ruleset, who) for who in chosen.people))
    return with_scene(group, ruleset, session.fight) if has_the_foes else group


def keep(session: SessionState, *, who: Picked, name: str = "") -> None:
    entry = _entry(session, who, name)
    receipt = keeping.store(session.ruleset, entry.name, [entry])
    session.library = load_library(session.ruleset)
    change, reply = receipt.changes[0], session.reply
    if change.outcome == "same":
        reply.shown.append(f"The library has {entry.name} just like this already.")
        return
    holds = ""
    if isinstance(entry, Group):
        holds = f" ({entry.facts()}{', and the scene' if entry.scene or entry.map else ''})"
    reply.shown.append(
        f"Kept {entry.name}{holds}, without wounds or statuses, in {receipt.file}. "
        f"`load {entry.name}` brings them back."
    )
    if said := keeping.replacement(change, receipt.archive):
        reply.shown.append(said)


def load(session: SessionState, *, what: str) -> Change:
    # Another terminal may have prepared or imported something since this one started.
    known, session.library = session.library.faults, load_library(session.ruleset)
    session.reply.warnings += [fault for fault in session.library.faults if fault not in known]
    return loading.action(session.ruleset, session.library, what)


def import_file(session: SessionState, *, file: str) -> None:
    rest = _DRY_RUN.sub("", file)
    name, encoding = loading.split_option(rest, "encoding")
    path = Path(typed_path(name))

    def job(report: Progress, is_cancelled: Callable[[], bool]) -> list[str]:
        from vaelora_tracker.importers.importing import import_source
        from vaelora_tracker.importers.recognise import Source

        def progress(done: int, total: int) -> None:
            if is_cancelled():
                raise CancelledError
            report(f"Importing: {done:,} of {total:,}", done / max(total, 1))

        report("Reading the file", 0.0)
        source, is_dry = Source(path, encoding), rest != file
        found = import_source(source, session.ruleset, dry_run=is_dry, progress=progress)
        session.library = load_library(session.ruleset)
        return list(found.report)

    session.start_job(job)


def _read_what(scope: Scope, raw: str) -> str:
    scope.table.foresee(lambda: loading.describe(scope.table.ruleset, raw), warns=False)
    return raw


VERBS = (
    Verb(
        "load",
        load,
        "Add a party, an encounter or a creature from the library, or from a file.",
        (replace(args.text("what", "FILE|NAME"), read=_read_what, options=loading.suggestions),),
        example="load party",
        app=True,
        rolls_text=True,
    ),
    Verb(
        "import",
        import_file,
        "Store what a file holds in your library. `--dry-run` only reports; `--encoding NAME` "
        "mends garbled letters.",
        (replace(args.text("file", "FILE"), read=lambda scope, raw: raw),),
        app=True,
    ),
    Verb(
        "keep",
        keep,
        "Store combatants in your library, to `load` into any save.",
        (
            replace(args.whos(absent=True), read=_read_chosen),
            args.optional(replace(args.text("name", "as NAME"), read=_read_name)),
        ),
        example="keep party as Lantern Company",
        app=True,
    ),
)
