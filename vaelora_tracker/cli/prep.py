"""`prep`: building an encounter for later, beside a copy of the party."""

import sys
from argparse import Namespace
from collections.abc import Callable

from vaelora_tracker import systems
from vaelora_tracker.cli.saves import tell
from vaelora_tracker.cli.script_lines import lines_of
from vaelora_tracker.cli.terminal import has_terminal
from vaelora_tracker.commands.parsing import is_blank
from vaelora_tracker.core.text import printable
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.library.preparing import Preparation, game_for
from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.session import Session


def prep(options: Namespace) -> int:
    ruleset = systems.load(options.ruleset or game_for(options.name)).ruleset
    preparation = Preparation(ruleset, load_library(ruleset), options.name)
    # It has no file: the library is its only store, so it can never be taken for a save.
    save = Save.create(None, ruleset.name, fight=preparation.fight)
    if not options.ruleset and ruleset.name != systems.DEFAULT:
        save.notices.append(f"Preparing for {ruleset.title}; `--ruleset` picks another game.")
    save.notices += preparation.take_notices()

    def after_step(session: Session) -> None:
        preparation.store(session.fight)
        session.save.notices += preparation.take_notices()

    if has_terminal():
        from vaelora_tracker.cli.screen import play

        status = play(save, remember=False, banner="preparing", after_step=after_step)
    else:
        status = _play_input(Session(save), after_step)
    if preparation.problem:
        preparation.store(save.fight)
    if preparation.problem:
        raise Refusal(preparation.problem)
    print(printable(preparation.summary()))
    return status


def _play_input(session: Session, after_step: Callable[[Session], None]) -> int:
    tell((*session.library.faults, *session.take_notices()))
    for line in lines_of(sys.stdin.buffer, "input") if sys.stdin else ():
        if is_blank(line.text) and not line.fault:
            continue
        reply = Reply(error=line.fault) if line.fault else session.submit(line.text)
        if reply.error:
            tell([f"input, line {line.number}: {reply.error}"])
            return 1
        after_step(session)
        for text in reply.transcript:
            print(printable(text), flush=True)
        tell(session.take_notices())
    return 0
