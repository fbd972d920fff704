"""A form for a combatant or a power, with the sheet that it makes live beside the keys."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.completion import narrow
from vaelora_tracker.session.draft import Blank, FormDraft
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.storage.settings import crashes
from vaelora_tracker.tui.dialogs.parts import AdvicePanel, dialog_keys
from vaelora_tracker.tui.panels.line_input import LineInput
from vaelora_tracker.tui.panels.sheet import SheetPanel
from vaelora_tracker.tui.text import (
    fit,
    ticked,
)

_MOST_OPTIONS = 12


class BlankInput(LineInput):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "choose(1)", show=False, priority=True),
        Binding("left", "choose(-1)", show=False, priority=True),
        # Binding a key replaces what `Input` had for it.
        Binding("right", "cursor_right", show=False),
        Binding("left", "cursor_left", show=False),
    ]

    def __init__(self, blank: Blank) -> None:
        super().__init__(blank.text, "name=value" if blank.is_open else "", compact=True)
        self.blank = blank

    def replace(self, text: str, start: int, end: int) -> None:
        """Let typing replace the value that was there, as in any form. A comma adds to a list."""
        if text in (",", " ") and self.selected_text == self.value:
            start = end = len(self.value)
        super().replace(text, start, end)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Let the arrows choose among the options until the GM starts to edit the text."""
        is_untouched = self.selected_text == self.value and self.value in ("", *self.blank.options)
        return action != "choose" or (bool(self.blank.options) and is_untouched)

    def action_choose(self, step: int) -> None:
        options = ["", *self.blank.options]
        self.set(options[(options.index(self.value) + step) % len(options)])
        self.select_all()


class BlankRow(Horizontal):
    def __init__(self, blank: Blank) -> None:
        super().__init__(Static(Content(blank.key)), BlankInput(blank))

    def on_mouse_down(self) -> None:
        self.screen.set_focus(self.query_one(BlankInput))


class Form(ModalScreen[None], inherit_bindings=False):
    AUTO_FOCUS = "BlankInput"
    BINDINGS = dialog_keys("field", "keep")

    def __init__(self, draft: FormDraft, submit: Callable[[str], Reply]) -> None:
        super().__init__()
        self.draft, self._submit = draft, submit
        first, self._later = draft.blanks[: draft.shown_first], draft.blanks[draft.shown_first :]
        self.more = Static(f"↓ {len(self._later)} more keys", id="more")
        self.more.display = bool(self._later)
        self.rows = VerticalScroll(*map(BlankRow, first), self.more, id="blanks", can_focus=False)
        self.rows.border_title = Content(draft.title)
        self.sheet, self.remarks = SheetPanel(opens_powers=True), AdvicePanel()
        self._untouched = self.draft.texts()
        self._is_warned = False

    def compose(self) -> ComposeResult:
        self._derive()
        self._explain()
        yield Horizontal(self.rows, self.sheet)
        yield self.remarks
        yield Footer(show_command_palette=False, compact=True)

    def _derive(self) -> None:
        self._fault = self._warning = self._line = ""
        try:
            fight, who, warnings = self.draft.outcome()
            self.sheet.show(self.draft.session.ruleset, fight, who)
            self._line = "; ".join(self.draft.lines())
            self._warning = warnings[0] if warnings else ""
        except Exception as error:
            self._fault = str(error) if isinstance(error, Refusal) else crashes.report("the form")

    def _explain(self) -> None:
        blank = self.focused.blank if isinstance(self.focused, BlankInput) else self.draft.blanks[0]
        lines = [ticked(blank.help)]
        if blank.options:
            typed = "" if blank.text in blank.options else blank.text.rpartition(",")[2].strip()
            options = [one.text for one in narrow(typed, blank.options)]
            at = options.index(blank.text) if blank.text in options else 0
            text = ", ".join(options[max(at - 2, 0) :][:_MOST_OPTIONS])
            lines.append(fit(ticked(f"`← →` {text}", "$muted"), max(self.app.size.width - 2, 1)))
        if self._fault and self.draft.texts() != self._untouched:
            lines.insert(0, ticked(f"✗ {self._fault}", "$warning"))
        elif self._line:
            lines.insert(0, Content.assemble(("→ ", "$good"), (self._line, "$typed")))
        if self._warning:
            lines.insert(1, ticked(f"! {self._warning}", "$warning"))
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

    async def on_click(self, click: events.Click) -> None:
        if click.widget is self.more:
            await self._show_the_rest()

    async def _show_the_rest(self) -> None:
        later, self._later, self.more.display = self._later, [], False
        await self.rows.mount_all(list(map(BlankRow, later)))

    async def action_move(self, rows: int) -> None:
        inputs = list(self.query(BlankInput))
        at = rows + (inputs.index(self.focused) if isinstance(self.focused, BlankInput) else 0)
        if at >= len(inputs) and self._later:
            await self._show_the_rest()
            inputs = list(self.query(BlankInput))
        self.set_focus(inputs[max(min(at, len(inputs) - 1), 0)])

    def action_back(self) -> None:
        if self._is_warned or self.draft.texts() == self._untouched:
            self.dismiss()
        else:
            self._is_warned = True
            self._refuse("Esc again throws these changes away; Enter keeps them.")

    def _refuse(self, why: str) -> None:
        self.remarks.show([ticked(why, "$danger")])

    def action_accept(self) -> None:
        if not self.draft.blanks[0].text.strip():
            self._refuse("It needs a name, in the first row.")
        elif self._fault:
            self._refuse(self._fault)
        else:
            for line in self.draft.lines():
                if error := self._submit(line).error:
                    self._refuse(error)
                    return
            self.dismiss()
