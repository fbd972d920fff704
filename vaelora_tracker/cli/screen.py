"""`vaelora`, `demo`, `new` and `open`: the commands that open the GM's screen."""

import gc
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from vaelora_tracker.cli.terminal import has_terminal
from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Refusal, Unavailable
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import catalog, managing
from vaelora_tracker.storage.saves.refusals import InUse, Unreadable
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings.config import load_settings


def _need_terminal() -> None:
    if not has_terminal():
        raise Unavailable(
            "The screen needs a terminal. Without one, `vaelora run` plays commands "
            "and `vaelora show` prints a save."
        )
    # Starting makes many objects and no garbage. The app collects again after its first frame.
    gc.disable()


def _run(
    save: Save | None, unopened: tuple[Path, Refusal] | None = None, notices: Sequence[str] = ()
) -> int:
    from vaelora_tracker.tui.app import TrackerApp

    app = TrackerApp(load_settings(), save, unopened, notices)
    try:
        app.run()
    finally:
        last = app.close()
    for notice in last.notices if last else ():
        print(printable(notice))
    if last and last.problem:
        raise Unavailable(f"The last changes were NOT SAVED: {last.problem}")
    return app.return_code or 0


def play(save: Save) -> int:
    """Run the screen on an open save, and close it."""
    try:
        _need_terminal()
    except Refusal:
        save.close()
        raise
    return _run(save)


def _open(
    path: Path | None, notices: Sequence[str], *, read_only: bool = False, or_pick: bool = False
) -> int:
    """Run the screen on this save. With `or_pick`, one that will not open leads to the others."""
    if path is None:
        return _run(None, None, notices)
    try:
        save = Save.open(path, read_only=read_only)
    except Refusal as refusal:
        has_offer = isinstance(refusal, InUse) or (
            isinstance(refusal, Unreadable) and refusal.backups
        )
        if not (or_pick or has_offer):
            raise
        return _run(None, (path, refusal), notices)
    return _run(save, None, notices)


def resume(options: Namespace) -> int:
    _need_terminal()
    notices = managing.adopt_rescue_copies()
    return _open(catalog.last(), notices, or_pick=True)


def demo(options: Namespace) -> int:
    _need_terminal()
    if options.name in games.names() and not options.ruleset:
        return play(catalog.demo(options.name))
    return play(catalog.demo(options.ruleset or games.DEFAULT, options.name))


def new(options: Namespace) -> int:
    save = catalog.new(options.name, options.ruleset or games.DEFAULT)
    if has_terminal():
        return play(save)
    save.close()
    if save.problem:
        raise Unavailable(f"{save.path} could not be written: {save.problem}")
    assert save.path is not None
    catalog.remember(save.path)
    print(f"Created {save.path}. In a terminal, `vaelora` opens it.")
    return 0


def open_save(options: Namespace) -> int:
    notices = managing.adopt_rescue_copies() if has_terminal() else []
    path = catalog.find(options.save)
    if not has_terminal():
        # What is wrong with the save matters more than what is wrong with the terminal.
        Save.open(path, read_only=options.read_only).close()
    _need_terminal()
    return _open(path, notices, read_only=options.read_only)
