"""`game`: listing the rulesets, checking a game file, and copying one to be changed."""

import json
import re
from argparse import Namespace
from pathlib import Path

from vaelora_tracker.cli import streams
from vaelora_tracker.engine.text import check_name, fold, listed, printable
from vaelora_tracker.errors import Illegal, Malformed, Refusal, Unavailable
from vaelora_tracker.storage import game_file, games
from vaelora_tracker.storage.disk import files
from vaelora_tracker.storage.disk.names import file_name
from vaelora_tracker.storage.settings import folders

_SCHEMA = "game.schema.json"
_TITLE = re.compile(r"^title\s*=.*$", re.MULTILINE)


def game(options: Namespace) -> int:
    if options.schema:
        print(json.dumps(game_file.json_schema(), indent=2))
    elif options.example:
        if not options.name:
            raise Malformed(f"Name your copy, as in `vaelora game mine --from {options.example}`.")
        path = _copy(games.named(options.example), check_name(options.name))
        print(printable(f"Change {path} as you like."))
        print(printable(f'`vaelora new NAME --ruleset "{path.parent.name}"` plays it.'))
    elif options.name:
        name = games.named(options.name)
        place = games.path_of(name) or "built in"
        print(printable(f"{games.load(name).ruleset.title} is ready to play: {place}"))
    else:
        return list_games()
    return 0


def list_games() -> int:
    own = {fold(name) for name in games.own()}
    for name in games.names():
        kind = "" if name in games.BUILT_IN else " (an example to copy)"
        try:
            about = games.load(name).ruleset.title
            about += " (yours)" if fold(name) in own and games.path_of(name) else kind
        except Refusal:
            about = "cannot be played"
        print(printable(f"{name:<14} {about}"))
    print("`vaelora game NAME --from EXAMPLE` makes a game of your own.")
    for fault in games.faults():
        streams.complain(fault)
    return 0


def _copy(example: str, name: str) -> Path:
    if not games.path_of(example):
        choices = listed(list(games.examples()), "or")
        raise Illegal(f"{example} is written in Python, and is no file to copy. Try {choices}.")
    if fold(name) in map(fold, (*games.BUILT_IN, *games.own())):
        raise Illegal(f"A game is called {name} already. Choose another name.")
    if file_name(name) != name:
        raise Malformed(f"`{name}` cannot be a folder's name. Use letters, digits and hyphens.")
    title = f"title = {json.dumps(name[0].upper() + name[1:], ensure_ascii=False)}"
    text = _TITLE.sub(lambda _: title, games.load(example).ruleset.source, 1)
    heading = f"#:schema {_SCHEMA}\n"
    path = folders.content() / name / games.FILE
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_atomically(
            path.with_name(_SCHEMA), json.dumps(game_file.json_schema(), indent=2)
        )
        files.write_atomically(path, heading + text.removeprefix(heading))
    except OSError as error:
        raise Unavailable(f"{path} cannot be written: {files.reason(error)}.") from None
    return path
