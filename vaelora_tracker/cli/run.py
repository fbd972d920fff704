"""`run`: commands from a file or standard input, without the screen."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from vaelora_tracker import rulesets
from vaelora_tracker.commands.parsing import is_blank
from vaelora_tracker.core.report import roll_json, situation, state_json
from vaelora_tracker.errors import Refusal
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.save import Save


def run(options: Namespace) -> int:
    is_talk = options.script is None and not options.json and sys.stdin.isatty()
    script = None if is_talk else _lines(options.script)
    save = _open(options)
    try:
        session = Session(save, asks=is_talk)
        for notice in (*session.library.faults, *session.take_notices()):
            print(notice, file=sys.stderr)
        return _talk(session) if script is None else _play(session, script, options)
    finally:
        save.close()


def _open(options: Namespace) -> Save:
    path = Path(options.save) if options.save else None
    if path is None or not path.exists():
        return Save.create(path, options.ruleset or rulesets.DEFAULT, seed=options.seed)
    save = Save.open(path)
    if options.ruleset not in (None, save.header.ruleset):
        save.close()
        raise Refusal(f"{path} is a {save.header.ruleset} save, not {options.ruleset}.")
    if options.seed is not None:
        save.header = replace(save.header, seed=options.seed)
    return save


def _lines(script: str | None) -> Iterator[str]:
    if script in (None, "-"):
        return (line.decode("utf-8-sig", "replace").rstrip("\r\n") for line in sys.stdin.buffer)
    try:
        return iter(Path(script or "").read_text(encoding="utf-8-sig").split("\n"))
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"{script}: {error}") from None


def _log(reply: Reply) -> list[str]:
    return [*map(str, reply.events), *reply.shown, *reply.poster]


def _play(session: Session, lines: Iterator[str], options: Namespace) -> int:
    status = 0
    for number, line in enumerate(lines, 1):
        if is_blank(line):
            continue
        reply = session.submit(line)
        if options.json:
            data = {
                "line": number,
                "error": reply.error,
                "warnings": reply.warnings,
                "log": _log(reply),
                "rolls": [roll_json(event.roll) for event in reply.events if event.roll],
                "state": state_json(session.ruleset, session.fight),
            }
            print(json.dumps(data), flush=True)
        elif log := _log(reply):
            print("\n".join(log), flush=True)
        if reply.error:
            print(f"{options.script or 'input'}, line {number}: {reply.error}", file=sys.stderr)
            status = 1
            if not options.keep_going:
                break
    return status


def _talk(session: Session) -> int:
    """A plain dialogue, which suits a screen reader."""
    print("\n".join([*situation(session.ruleset, session.fight), "`help` helps; `quit` leaves."]))
    while True:
        if question := session.question:
            options = [f"{word}: {detail}" for word, detail in question.options]
            lines = (*map(str, session.unfinished), question.text, *question.details, *options)
            print("\n".join((*lines, question.hint)))
        try:
            line = input("? " if question else "> ")
        except KeyboardInterrupt:
            print("\nDropped." if question else "")
            session.drop()
            continue
        except EOFError:
            return 0
        if line.strip().lower() == "quit":
            return 0
        reply = session.submit(line)
        for text in (*_log(reply), reply.error, *session.take_notices()):
            if text:
                print(text)
