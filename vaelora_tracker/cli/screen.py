"""`vaelora`, `demo`, `new` and `open`: the commands that open the GM's screen."""

import gc
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from vaelora_tracker import systems
from vaelora_tracker.cli.terminal import has_terminal
from vaelora_tracker.errors import Refusal
from vaelora_tracker.saves import catalog
from vaelora_tracker.saves.refusals import InUse, Unreadable
from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.session import Session
from vaelora_tracker.settings.config import load_settings
from vaelora_tracker.tui.shell import Shell


def _need_terminal() -> None:
    if not has_terminal():
        raise Refusal(
            "The screen needs a terminal. Without one, `vaelora run` plays commands "
            "and `vaelora show` prints a save."
        )


def _run(shell: Shell) -> int:
    # Starting makes many objects and no garbage, so collecting would only delay the first frame.
    gc.disable()
    try:
        from vaelora_tracker.tui.app import TrackerApp

        app = TrackerApp(shell)
        gc.freeze()
        gc.enable()
        app.run()
    finally:
        shell.close()
    if shell.desk and (problem := shell.desk.save.problem):
        raise Refusal(f"The last changes were NOT SAVED: {problem}")
    return app.return_code or 0


def play(
    save: Save,
    *,
    remember: bool = True,
    banner: str = "",
    after_step: Callable[[Session], None] | None = None,
) -> int:
    """Run the screen on an open save, and close it. `after_step` follows each accepted line."""
    try:
        _need_terminal()
    except Refusal:
        save.close()
        raise
    shell = Shell(load_settings(), remember=remember, banner=banner, after_step=after_step)
    shell.sit_down(save)
    return _run(shell)


def _open(path: Path | None, *, read_only: bool = False, or_pick: bool = False) -> int:
    """With `or_pick`, a save that cannot be opened leads to the others instead of an error."""
    shell = Shell(load_settings())
    trouble = None
    try:
        if path:
            shell.sit_down(Save.open(path, read_only=read_only))
    except Refusal as refusal:
        has_offer = isinstance(refusal, InUse) or (
            isinstance(refusal, Unreadable) and refusal.backups
        )
        if not (or_pick or has_offer):
            raise
        trouble = refusal
    if shell.desk is None:
        from vaelora_tracker.tui.picker import Picker

        shell.dialog = picker = Picker(shell)
        if path and trouble:
            picker.offer_way_out(path, trouble)
    return _run(shell)


def resume(options: Namespace) -> int:
    _need_terminal()
    return _open(catalog.last(), or_pick=True)


def demo(options: Namespace) -> int:
    _need_terminal()
    return play(catalog.demo(options.ruleset or systems.DEFAULT))


def new(options: Namespace) -> int:
    save = catalog.new(options.name, options.ruleset or systems.DEFAULT)
    if has_terminal():
        return play(save)
    save.close()
    if save.problem:
        raise Refusal(f"{save.path} could not be written: {save.problem}")
    assert save.path is not None
    catalog.remember(save.path)
    print(f"Created {save.path}. In a terminal, `vaelora` opens it.")
    return 0


def open_save(options: Namespace) -> int:
    path = catalog.find(options.save)
    if not has_terminal():
        # What is wrong with the save matters more than what is wrong with the terminal.
        Save.open(path, read_only=options.read_only).close()
    _need_terminal()
    return _open(path, read_only=options.read_only)
