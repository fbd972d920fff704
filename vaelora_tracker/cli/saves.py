"""`list` and `show` print the saves, and one of them."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.order import order
from vaelora_tracker.engine.report import roster_line, situation, state_json
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Unknown
from vaelora_tracker.storage.saves import catalog, managing
from vaelora_tracker.storage.saves.refusals import Backup, InUse, Unreadable
from vaelora_tracker.storage.saves.save import Save


def named_or_last(name: str | None) -> Path:
    tell(managing.adopt_rescue_copies())
    path = catalog.last() if name is None else catalog.find(name)
    if path is None:
        raise Unknown("There is no save yet. Try `vaelora demo` or `vaelora new NAME`.")
    return path


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        print(printable(notice), file=sys.stderr)


def _when(modified: float) -> str:
    try:
        return f"{datetime.fromtimestamp(modified):%Y-%m-%d %H:%M}"
    except (OSError, OverflowError, ValueError):
        return "at an unknown time"


def backup_line(backup: Backup) -> str:
    return f"{_when(backup.modified)}, {backup.summary}"


def open_plainly(path: Path, *, read_only: bool = False) -> Save:
    """Open a save where nobody can be asked: a refusal says what there is to do instead."""
    try:
        return Save.open(path, read_only=read_only)
    except InUse as refusal:
        offer = f'`vaelora open --read-only "{path}"` or `vaelora show` looks at it read-only.'
        raise InUse(f"{refusal}\n{offer}") from None
    except Unreadable as refusal:
        if not refusal.backups:
            raise
        newest = refusal.backups[0]
        raise Unreadable(
            f'{refusal}\nMend it, or let `vaelora open "{path}"` restore a backup. '
            f"The newest is {newest.path} ({backup_line(newest)}).",
            refusal.backups,
        ) from None


def overview(ruleset: Ruleset[Any], fight: Fight[Any]) -> list[str]:
    lines = situation(ruleset, fight)
    if ranked := order(ruleset, fight):
        lines.append(f"Order: {', '.join(who.name for who in ranked)}")
    return lines + ([roster_line(ruleset, fight, who) for who in fight] or ["Nobody is here yet."])


def list_saves(options: Namespace) -> int:
    tell(managing.adopt_rescue_copies())
    saves = catalog.listing()
    if options.json:
        rows = [{"name": s.name, "file": str(s.path), "summary": s.summary} for s in saves]
        print(json.dumps(rows))
        return 0
    for save in saves:
        print(f"{_when(save.modified)}  {save.name}: {save.summary}")
    if not saves:
        print("There are no saves yet. Try `vaelora demo` or `vaelora new NAME`.")
    return 0


def show(options: Namespace) -> int:
    save = open_plainly(named_or_last(options.save), read_only=True)
    if options.players:
        from vaelora_tracker.cli.show_players import show_players

        return show_players(save, as_json=options.json)
    ruleset, fight = save.system.ruleset, save.fight
    if options.json:
        print(json.dumps(state_json(ruleset, fight)))
    else:
        heading = " · ".join(filter(None, (fight.title, ruleset.title)))
        print("\n".join(map(printable, (heading, *overview(ruleset, fight)))))
    tell(save.notices)
    return 0
