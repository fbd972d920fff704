"""Choosing a save, a demo or a new fight, and the ways out when a save will not open."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vaelora_tracker import systems
from vaelora_tracker.core.text import fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.saves import catalog
from vaelora_tracker.saves.refusals import Backup, InUse, Unreadable
from vaelora_tracker.saves.save import Save
from vaelora_tracker.tui.dialog import Dialog
from vaelora_tracker.tui.lines import Line, plain, spread, ticked, wrap

if TYPE_CHECKING:
    from vaelora_tracker.tui.shell import Shell


class _Choice(NamedTuple):
    name: str
    aside: str
    about: str
    take: Callable[[], None]


def _when(modified: float) -> str:
    return f"{datetime.fromtimestamp(modified):%Y-%m-%d %H:%M}"


class Picker(Dialog):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._show_saves()

    def _offer(self, title: str, choices: list[_Choice], about: str, label: str = "search") -> None:
        self.title, self._choices, self._about, self.label = title, choices, about, label
        self._trouble = ""
        self.editor.set("")
        self.edited()

    def _show_saves(self) -> None:
        saves = [
            _Choice(save.name, _when(save.modified), save.summary, partial(self._open, save.path))
            for save in catalog.listing()
        ]
        demos, fresh = [], []
        for name in systems.NAMES:
            title = systems.load(name).ruleset.title
            about = f"A fresh copy of a ready-made {title} encounter, with its party and its foes."
            demos.append(_Choice(f"Demo: {title}", "", about, partial(self._demo, name)))
            about = f"An empty {title} save, for your own party. You name it next."
            fresh.append(_Choice(f"New: {title}", "", about, partial(self._ask_name, name, title)))
        welcome = "Welcome. Enter opens the demo, which is the quickest way to learn the tracker."
        title = "Saves" if saves else "Vaelora Tracker"
        pairs = [choice for pair in zip(demos, fresh, strict=True) for choice in pair]
        self._offer(title, [*saves, *pairs], "" if saves else welcome)
        self._is_home = True

    def _ask_name(self, ruleset: str, title: str) -> None:
        about = "The party stays in the save from fight to fight, so name it for the campaign."
        create = _Choice("Create it", "", about, partial(self._create, ruleset))
        self._offer(f"New: {title}", [create], "Type a name for the save.", label="name")
        self._is_home = False

    def offer_way_out(self, path: Path, trouble: Refusal) -> None:
        choices = []
        if isinstance(trouble, InUse):
            about = "Follow the fight as the other copy plays it, and change nothing."
            choices.append(
                _Choice("Watch it, read-only", "", about, partial(self._open, path, True))
            )
        elif isinstance(trouble, Unreadable):
            for backup in trouble.backups:
                about = f"{backup.summary}\nThis takes the place of the unreadable file."
                take = partial(self._restore, path, backup)
                choices.append(_Choice("Restore a backup", _when(backup.modified), about, take))
        again = (
            "Once the other copy is closed."
            if isinstance(trouble, InUse)
            else "Once the file is mended."
        )
        choices.append(_Choice("Try again", "", again, partial(self._open, path)))
        choices.append(
            _Choice("Choose another save", "", "This one is left as it is.", self._show_saves)
        )
        self._offer(path.stem, choices, "")
        self._trouble, self._is_home = str(trouble), True

    def _open(self, path: Path, read_only: bool = False) -> None:
        save = self.shell.desk and self.shell.desk.save
        if save and save.path and not save.read_only and save.path.resolve() == path.resolve():
            self.shell.dismiss()
            return
        try:
            self.shell.sit_down(Save.open(path, read_only=read_only))
        except Refusal as refusal:
            self.offer_way_out(path, refusal)

    def _restore(self, path: Path, backup: Backup) -> None:
        catalog.restore(path, backup)
        self._open(path)

    def _demo(self, ruleset: str) -> None:
        self.shell.sit_down(catalog.demo(ruleset))

    def _create(self, ruleset: str) -> None:
        if not self.editor.text.strip():
            raise Refusal("Type a name for the save first.")
        self.shell.sit_down(catalog.new(self.editor.text.strip(), ruleset))

    def edited(self) -> None:
        words = [fold(word) for word in self.editor.text.split()] if self.label == "search" else []
        self.found = [c for c in self._choices if all(word in fold(c.name) for word in words)]
        self.chosen = 0

    def count(self) -> int:
        return len(self.found)

    def row(self, at: int, width: int) -> Line:
        choice = self.found[at]
        return spread(plain(choice.name), plain(f" {choice.aside}", "muted"), width)

    def pane(self, width: int) -> tuple[str, list[Line]]:
        if not self.found:
            return "", []
        choice = self.found[self.chosen]
        return choice.name, [
            row for text in choice.about.split("\n") for row in wrap(ticked(text), width)
        ]

    def advice(self) -> Sequence[Line]:
        if self._trouble:
            return [ticked(text, "error") for text in self._trouble.split("\n")]
        return [plain(self._about if self.found else "No save matches that.")]

    def keys(self) -> Iterable[tuple[str, str]]:
        leaves = self._is_home and not self.shell.desk
        return ("↑↓", "choose"), ("Enter", "open"), ("Esc", "quit" if leaves else "back")

    def cancel(self) -> None:
        if self._is_home:
            super().cancel()
        else:
            self._show_saves()

    def accept(self) -> None:
        try:
            if self.found:
                self.found[self.chosen].take()
        except Refusal as refusal:
            self.error = str(refusal)
