"""Making or editing a combatant, with the derived values live beside the keys."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from vaelora_tracker.commands.completion import narrow
from vaelora_tracker.core.fight import Id
from vaelora_tracker.errors import Refusal
from vaelora_tracker.session.draft import Blank, Draft
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.session import Session
from vaelora_tracker.settings import crashes
from vaelora_tracker.tui.dialogs.parts import Remarks
from vaelora_tracker.tui.lines import plain, ticked
from vaelora_tracker.tui.panels.line_input import LineInput
from vaelora_tracker.tui.panels.sheet import Sheet

_MOST_OPTIONS = 12


class BlankInput(LineInput):
    def __init__(self, blank: Blank) -> None:
        super().__init__(blank.text, "name=value" * blank.is_open, compact=True)
        self.blank = blank

    def replace(self, text: str, start: int, end: int) -> None:
        """As in any form, typing replaces the value that was there. A comma adds to a list."""
        if text in (",", " ") and self.selected_text == self.value:
            start = end = len(self.value)
        super().replace(text, start, end)


class BlankRow(Horizontal):
    def __init__(self, blank: Blank) -> None:
        super().__init__(Static(Content(blank.key)), BlankInput(blank))


class Form(ModalScreen[None], inherit_bindings=False):
    AUTO_FOCUS = "BlankInput"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,down", "move(1)", "field", key_display="Tab ↑↓", priority=True),
        Binding("shift+tab,up", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(10)", show=False, priority=True),
        Binding("pageup", "move(-10)", show=False, priority=True),
        Binding("enter", "accept", "keep", priority=True),
        Binding("escape,ctrl+c", "back", "back", key_display="Esc", priority=True),
    ]

    def __init__(self, session: Session, who: Id | None, submit: Callable[[str], Reply]) -> None:
        super().__init__()
        self.session, self._submit = session, submit
        self.draft = Draft(session, who)
        self.rows = VerticalScroll(*map(BlankRow, self.draft.blanks), id="blanks", can_focus=False)
        before = self.draft.before
        self.rows.border_title = Content(f"Edit {before.name}" if before else "New combatant")
        self.sheet, self.remarks = Sheet(), Remarks()
        self._untouched = self.draft.texts()
        self._is_warned = False

    def compose(self) -> ComposeResult:
        self._derive()
        self._explain()
        yield Horizontal(self.rows, self.sheet)
        yield self.remarks
        yield Footer(show_command_palette=False, compact=True)

    def _derive(self) -> None:
        self._fault, self._warning = "", ""
        try:
            fight, who, warnings = self.draft.outcome()
            self.sheet.show(self.session.ruleset, fight, who.id)
            self._warning = warnings[0] if warnings else ""
        except Exception as error:
            self._fault = str(error) if isinstance(error, Refusal) else crashes.report("the form")

    def _explain(self) -> None:
        blank = self.focused.blank if isinstance(self.focused, BlankInput) else self.draft.blanks[0]
        field = blank.field
        lines = [ticked(field.help if field else "Only the name is needed.")]
        if self._fault or self._warning:
            lines.append(ticked(f"! {self._fault or self._warning}", "warning"))
        if field:
            typed = blank.text.rpartition(",")[2].strip()
            options = [one.text for one in narrow(typed, field.options(self.session.library))]
            more = ["…"] * (len(options) > _MOST_OPTIONS)
            lines += [plain(", ".join(options[:_MOST_OPTIONS] + more), "muted")] * bool(options)
        self.remarks.show(lines)

    def on_descendant_focus(self) -> None:
        self._explain()

    async def on_input_changed(self, changed: LineInput.Changed) -> None:
        assert isinstance(changed.input, BlankInput) and isinstance(changed.input.parent, BlankRow)
        blank = changed.input.blank
        if blank.text != changed.value:
            blank.text, self._is_warned = changed.value, False
            if grown := self.draft.grow(blank):
                await self.rows.mount(BlankRow(grown), after=changed.input.parent)
            self._derive()
            self._explain()

    def action_move(self, rows: int) -> None:
        inputs = list(self.query(BlankInput))
        at = inputs.index(self.focused) if isinstance(self.focused, BlankInput) else 0
        self.set_focus(inputs[max(min(at + rows, len(inputs) - 1), 0)])

    def action_back(self) -> None:
        if self._is_warned or self.draft.texts() == self._untouched:
            self.dismiss()
        else:
            self._is_warned = True
            self._refuse("Esc again throws these changes away; Enter keeps them.")

    def _refuse(self, why: str) -> None:
        self.remarks.show([ticked(why, "error")])

    def action_accept(self) -> None:
        if not self.draft.blanks[0].text.strip():
            self._refuse("Give them a name, in the first row.")
        elif self._fault:
            self._refuse(self._fault)
        else:
            for line in self.draft.lines():
                if error := self._submit(line).error:
                    self._refuse(error)
                    return
            self.dismiss()
