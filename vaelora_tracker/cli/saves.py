"""`list` and `show`."""

import json
from argparse import Namespace
from datetime import datetime
from pathlib import Path

from vaelora_tracker.core.order import order
from vaelora_tracker.core.report import roster_line, situation, state_json
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage import shelf
from vaelora_tracker.storage.save import Save


def named_or_last(name: str | None) -> Path:
    path = shelf.last() if name is None else shelf.find(name)
    if path is None:
        raise Refusal("There is no save yet. Try `vaelora demo` or `vaelora new NAME`.")
    return path


def list_saves(options: Namespace) -> int:
    saves = shelf.listing()
    if options.json:
        rows = [{"name": s.name, "file": str(s.path), "summary": s.summary} for s in saves]
        print(json.dumps(rows))
        return 0
    for save in saves:
        print(
            f"{datetime.fromtimestamp(save.modified):%Y-%m-%d %H:%M}  {save.name}: {save.summary}"
        )
    if not saves:
        print("There are no saves yet. Try `vaelora demo` or `vaelora new NAME`.")
    return 0


def show(options: Namespace) -> int:
    save = Save.open(named_or_last(options.save), read_only=True)
    if options.players:
        from vaelora_tracker.cli.players import show_players

        return show_players(save, as_json=options.json)
    ruleset, fight = save.system.ruleset, save.fight
    if options.json:
        print(json.dumps(state_json(ruleset, fight)))
        return 0
    lines = [f"{fight.title} · {ruleset.title}", *situation(ruleset, fight)]
    if ranked := order(ruleset, fight):
        lines.append(f"Order: {', '.join(who.name for who in ranked)}")
    print("\n".join([*lines, *(roster_line(ruleset, fight, who) for who in fight)]))
    return 0
