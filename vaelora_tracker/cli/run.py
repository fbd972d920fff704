"""`run` plays commands from a file or standard input, without the screen."""

import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from vaelora_tracker.cli.saves import open_plainly, tell
from vaelora_tracker.cli.script_lines import ScriptLine, lines_of
from vaelora_tracker.engine.report import roll_json, state_json
from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Illegal, Malformed, Unavailable
from vaelora_tracker.language.parsing import is_blank
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage import games
from vaelora_tracker.storage.disk.files import reason
from vaelora_tracker.storage.saves import managing
from vaelora_tracker.storage.saves.save import Save


def run(options: Namespace) -> int:
    if options.script is None and not options.json and sys.stdin and sys.stdin.isatty():
        from vaelora_tracker.cli import dialogue

        with closing(_open(options, asks=True)) as save:
            status = dialogue.talk(save)
        return _after_closing(save, status)
    where = "input" if options.script in (None, "-") else options.script
    # The script comes first, so that a misspelt one leaves no new save behind.
    with _script(options.script) as stream:
        save = _open(options, asks=False)
        return play(save, stream, where, as_json=options.json, keep_going=options.keep_going)


def _script(name: str | None) -> BinaryIO:
    if name is None or name == "-":
        return sys.stdin.buffer if sys.stdin else io.BytesIO()
    try:
        return Path(name).open("rb")
    except (OSError, ValueError) as error:
        raise Unavailable(f"{name}: {reason(error)}.") from None


def _open(options: Namespace, *, asks: bool) -> Save:
    tell(managing.adopt_rescue_copies())
    if options.save is not None and not options.save.strip():
        raise Malformed("`--save` needs the name of a file.")
    path = None if options.save is None else Path(options.save)
    if path is None or not os.path.exists(path):  # noqa: PTH110  (Path.exists can raise)
        return Save.create(path, options.ruleset or games.DEFAULT, seed=options.seed)
    if asks:
        from vaelora_tracker.cli.dialogue import open_by_asking

        save = open_by_asking(path)
    else:
        save = open_plainly(path)
    if options.ruleset not in (None, save.header.ruleset):
        save.close()
        raise Illegal(f"{path} is a {save.header.ruleset} save, not {options.ruleset}.")
    if options.seed is not None:
        save.reseed(options.seed)
    return save


def play(
    save: Save, stream: BinaryIO, where: str, *, as_json: bool = False, keep_going: bool = False
) -> int:
    """Play a script on an open save, and close it."""
    with closing(save):
        session = Session(save)
        tell((*session.library.faults, *session.take_notices()))
        status = _play(session, lines_of(stream, where), where, as_json, keep_going)
    return _after_closing(save, status)


def _after_closing(save: Save, status: int) -> int:
    tell(save.notices)
    if save.problem and not status:
        raise Unavailable(_not_saved(save))
    return status


def _not_saved(save: Save) -> str:
    return f"NOT SAVED in {save.path or 'the library'}: {save.problem}."


def _play(
    session: Session, lines: Iterable[ScriptLine], where: str, as_json: bool, keep_going: bool
) -> int:
    status = 0
    for line in lines:
        if line.text.lstrip().startswith("#") or (is_blank(line.text) and not line.fault):
            continue
        reply = Reply(error=line.fault) if line.fault else session.submit(line.text)
        error = reply.error
        if session.save.problem and not error:
            # A line without an error is a promise that it is on disk.
            error = _not_saved(session.save)
        if as_json:
            data = {
                "line": line.number,
                "error": error,
                "warnings": reply.warnings,
                "log": reply.log,
                "rolls": [roll_json(event.roll) for event in reply.events if event.roll],
                "state": state_json(session.ruleset, session.fight),
            }
            print(json.dumps(data), flush=True)
        elif log := reply.transcript:
            print("\n".join(map(printable, log)), flush=True)
        tell(session.take_notices())
        if error:
            tell([f"{where}, line {line.number}: {error}"])
            status = 1
            if not keep_going:
                break
    return status
