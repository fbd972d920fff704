"""Making or editing a combatant, with the derived values live beside the keys."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from vaelora_tracker.commands.completion import narrow
from vaelora_tracker.core.fight import Combatant, Fight, Id
from vaelora_tracker.errors import Refusal
from vaelora_tracker.tui.dialog import Dialog
from vaelora_tracker.tui.draft import Draft
from vaelora_tracker.tui.lines import Line, Piece, cell, plain, ticked
from vaelora_tracker.tui.sheet import sheet_lines, sheet_title
from vaelora_tracker.tui.view import Key

if TYPE_CHECKING:
    from vaelora_tracker.tui.desk import Desk

_WIDEST_KEY = 16
_MOST_OPTIONS = 12


class Form(Dialog):
    list_share = 0.42

    def __init__(self, desk: "Desk", who: Id | None) -> None:
        super().__init__(desk.shell)
        self.desk = desk
        self.session = desk.session
        self.draft = Draft(desk.session, who)
        self.title = f"Edit {self.draft.before.name}" if self.draft.before else "New combatant"
        self._last_good: tuple[Fight[Any], Combatant] | None = None
        self._is_warned = False
        self.choose(0)
        self._untouched = self._texts()
        self._derive()

    def _texts(self) -> list[str]:
        return [blank.text for blank in self.draft.blanks]

    def _derive(self) -> None:
        try:
            fight, who, self._warnings = self.draft.outcome()
            self._last_good, self._fault = (fight, who), ""
        except Refusal as refusal:
            self._warnings, self._fault = [], str(refusal)

    def choose(self, at: int) -> None:
        super().choose(at)
        self.editor.set(self.draft.blanks[self.chosen].text)
        self._is_selected = True

    def press(self, key: Key) -> None:
        """As in any form, typing replaces the value that was there. A comma adds to a list."""
        if self._is_selected and key.text.strip(", "):
            self.editor.set("")
        self._is_selected = False
        super().press(key)

    def edited(self) -> None:
        self.draft.blanks[self.chosen].text = self.editor.text
        self.draft.grow(self.chosen)
        self._is_warned = False
        self._derive()

    def count(self) -> int:
        return len(self.draft.blanks)

    def row(self, at: int, width: int) -> Line:
        blank = self.draft.blanks[at]
        keys = min(max(len(one.key) for one in self.draft.blanks), _WIDEST_KEY) + 1
        label = Piece(cell(blank.key, keys), "typed" if at == self.chosen else "muted")
        if at == self.chosen and self._is_selected and blank.text:
            return (label, Piece(blank.text, "cursor"))
        if at == self.chosen:
            return (label, *self.editor.draw(max(width - keys, 1), "name=value" * blank.is_open))
        return (label, Piece(blank.text, "bold" if blank.text != blank.was else ""))

    def pane(self, width: int) -> tuple[str, list[Line]]:
        if self._last_good is None:
            return "", []
        fight, who = self._last_good
        return sheet_title(who), sheet_lines(self.session.ruleset, fight, who, width)

    def advice(self) -> Sequence[Line]:
        field = self.draft.blanks[self.chosen].field
        lines = [
            ticked(field.help if field else "Only the name is needed; leave out what you lack.")
        ]
        if self._fault or self._warnings:
            lines.append(ticked(f"! {self._fault or self._warnings[0]}", "warning"))
        if field:
            typed = self.editor.text.rpartition(",")[2].strip()
            options = [one.text for one in narrow(typed, field.options(self.session.library))]
            more = ["…"] * (len(options) > _MOST_OPTIONS)
            lines += [plain(", ".join(options[:_MOST_OPTIONS] + more), "muted")] * bool(options)
        return lines

    def keys(self) -> Iterable[tuple[str, str]]:
        return (
            ("Tab ↑↓", "field"),
            ("Enter", "keep" if self.draft.before else "add"),
            ("Esc", "back"),
        )

    def cancel(self) -> None:
        if self._is_warned or self._texts() == self._untouched:
            super().cancel()
        else:
            self._is_warned = True
            self.error = "Esc again throws these changes away; Enter keeps them."

    def accept(self) -> None:
        if not self.draft.blanks[0].text.strip():
            self.choose(0)
            self.error = "Give them a name."
        elif self._fault:
            self.error = self._fault
        else:
            for line in self.draft.lines():
                if error := self.desk.submit(line).error:
                    self.error = error
                    return
            self.shell.dismiss()
