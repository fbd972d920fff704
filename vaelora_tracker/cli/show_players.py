"""`show --players`: a save as the players may see it."""

import json

from msgspec import to_builtins

from vaelora_tracker.engine.records import replace
from vaelora_tracker.players import plain
from vaelora_tracker.players.view import view_of
from vaelora_tracker.storage.saves.rescue import unsaved_flag
from vaelora_tracker.storage.saves.save import Save


def show_players(save: Save, *, as_json: bool) -> int:
    view = replace(view_of(save), stale=bool(save.path and unsaved_flag(save.path).exists()))
    print(json.dumps(to_builtins(view)) if as_json else "\n".join(plain.lines(view)))
    return 0
