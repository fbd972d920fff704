"""Opening, starting, renaming, copying and deleting saves, and the ways out if one won't open."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Illegal, Malformed, Refusal
from vaelora_tracker.session import manage_verb
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import catalog, managing
from vaelora_tracker.storage.saves.refusals import Backup, InUse, Unreadable
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.tui.dialogs.chooser import Chooser
from vaelora_tracker.tui.dialogs.parts import ListRow
from vaelora_tracker.tui.text import (
    ticked,
)


def _choice(name: str, aside: str, about: str, take: Callable[[], object]) -> ListRow:
    return ListRow(name, aside, lambda: [ticked(text) for text in about.split("\n")], take)


def _when(modified: float) -> str:
    return f"{datetime.fromtimestamp(modified):%Y-%m-%d %H:%M}"


def _row(save: catalog.Listing, take: Callable[[Path], None]) -> ListRow:
    return _choice(save.name, _when(save.modified), save.summary, partial(take, save.path))


class SavesDialog(Chooser[Save]):
    """The list of saves. Its result is a save that it has opened."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r", "manage('rename')", "rename", priority=True),
        Binding("ctrl+o", "manage('copy')", "copy", priority=True),
        Binding("ctrl+d", "manage('delete')", "delete", priority=True),
    ]

    def __init__(
        self, current: Save | None, unopened: tuple[Path, Refusal] | None = None, news: str = ""
    ) -> None:
        super().__init__()
        self._current = current
        self._saves: dict[ListRow, catalog.Listing] = {}
        if unopened:
            self._offer_way_out(*unopened)
        else:
            self._show_saves(news)

    def _offer(
        self, title: str, choices: list[ListRow], advice: list[Content], *, is_naming: bool = False
    ) -> None:
        self.heading, self._choices, self._advice = title, choices, advice
        self._is_naming, self._is_bin = is_naming, False
        if self.is_mounted:
            self.sign.update(" name" if is_naming else " search")
            self.search.clear()
            self.search_again()
            self.refresh_bindings()

    def _show_saves(self, news: str = "") -> None:
        self._saves = {_row(save, self._open): save for save in catalog.listing()}
        welcome = "Welcome. Enter opens the demo, which is the quickest way to learn the tracker."
        title, advice = ("Saves", news) if self._saves or news else ("Vaelora Tracker", welcome)
        others = [choice for name in games.playable() for choice in self._demo_and_new(name)]
        if managing.binned():
            about = "The saves that were deleted, to have one back."
            others.append(_choice("Bin", "", about, self._show_bin))
        self._offer(title, [*self._saves, *others], [Content(advice)] if advice else [])

    def _show_bin(self) -> None:
        def restore(path: Path) -> None:
            self._show_saves(manage_verb.restore(path))

        rows = [_row(save, restore) for save in managing.in_bin()]
        self._offer("Bin", rows, [Content("Enter puts it back among your saves.")])
        self._is_bin = True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "manage" or any(choice in self._saves for choice in self._choices)

    def action_manage(self, how: str) -> None:
        self.attempt(partial(self._manage, how))

    def _manage(self, how: str) -> None:
        save = self._saves.get(self.found[self.chosen]) if self.found else None
        if save is None:
            raise Illegal(f"Choose a save to {how} first.")
        if how == "delete":
            said = manage_verb.delete(save.path, self._current)
            self._show_saves(f"{said} The last row, Bin, brings it back.")
            return
        change = manage_verb.rename if how == "rename" else manage_verb.copy

        def take() -> None:
            self._show_saves(change(save.path, self.search.value.strip(), self._current))

        row = _choice(f"{how.title()} it", "", save.summary, take)
        advice = [Content("Type the new name.")]
        self._offer(f"{how.title()}: {save.name}", [row], advice, is_naming=True)

    def _demo_and_new(self, name: str) -> Iterator[ListRow]:
        title = games.load(name).ruleset.title
        about = f"A fresh copy of a ready-made {title} encounter, with its party and its foes."
        if catalog.has_demo(name):
            yield _choice(f"Demo: {title}", "", about, partial(self._demo, name))
        for which in catalog.further_demos(name):
            about = f"Another ready-made {title} encounter, which shows powers at work."
            yield _choice(f"Demo: {title}, {which}", "", about, partial(self._demo, name, which))
        about = f"An empty {title} save, for your own party. You name it next."
        yield _choice(f"New: {title}", "", about, partial(self._ask_name, name, title))

    def _demo(self, *name: str) -> None:
        self.dismiss(catalog.demo(*name))

    def _ask_name(self, ruleset: str, title: str) -> None:
        about = "The party stays in the save from fight to fight, so name it for the campaign."
        create = _choice("Create it", "", about, partial(self._create, ruleset))
        self._offer(
            f"New: {title}", [create], [Content("Type a name for the save.")], is_naming=True
        )

    def _offer_way_out(self, path: Path, refusal: Refusal) -> None:
        choices, again = [], "Once the file is mended."
        if isinstance(refusal, InUse):
            about = "Follow the fight as the other copy plays it, and change nothing."
            choices = [_choice("Watch it, read-only", "", about, partial(self._open, path, True))]
            again = "Once the other copy is closed."
        for backup in refusal.backups if isinstance(refusal, Unreadable) else ():
            about = f"{backup.summary}\nThis takes the place of the unreadable file."
            take = partial(self._restore, path, backup)
            choices.append(_choice("Restore a backup", _when(backup.modified), about, take))
        choices.append(_choice("Try again", "", again, partial(self._open, path)))
        choices.append(_choice("Choose another save", "", "This one stays.", self._show_saves))
        self._offer(path.stem, choices, [ticked(t, "$danger") for t in str(refusal).split("\n")])

    def _open(self, path: Path, read_only: bool = False) -> None:
        save = self._current
        if save and save.path and not save.read_only and save.path.resolve() == path.resolve():
            self.dismiss(None)
            return
        try:
            self.dismiss(Save.open(path, read_only=read_only))
        except Refusal as refusal:
            self._offer_way_out(path, refusal)

    def _restore(self, path: Path, backup: Backup) -> None:
        catalog.restore(path, backup)
        self._open(path)

    def _create(self, ruleset: str) -> None:
        if not self.search.value.strip():
            raise Malformed("Type a name for the save first.")
        self.dismiss(catalog.new(self.search.value.strip(), ruleset))

    def narrow(self, text: str) -> list[ListRow]:
        words = [] if self._is_naming else [fold(word) for word in text.split()]
        return [one for one in self._choices if all(word in fold(one.name) for word in words)]

    def advice(self) -> Sequence[Content]:
        return self._advice if self.found else [Content("No save matches that.")]

    def action_back(self) -> None:
        if self._is_naming or self._is_bin:
            self._show_saves()
        else:
            self.dismiss(None)
