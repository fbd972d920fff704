"""The Textual app: its theme and keys, which screen it opens on, and who gets its input."""

import asyncio
import gc
import os
from collections.abc import Sequence
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.screen import Screen

from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings.config import Settings
from vaelora_tracker.tui import keys
from vaelora_tracker.tui.fight_screen import FightScreen
from vaelora_tracker.tui.key_router import KeyRouter
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.panels.prompt import Prompt
from vaelora_tracker.tui.themes import ANSI_THEMES, textual_theme

if TYPE_CHECKING:
    from vaelora_tracker.tui.controls import Controls

_TICK_SECONDS = 0.5
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""At Python's usual 700, a large `import` sets off full collections, which freeze every thread."""


class TrackerApp(KeyRouter):
    TITLE = "Vaelora Tracker"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [keys.QUIT]
    # The `palette` command opens it, so that its key can be remapped like any other.
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self,
        settings: Settings,
        save: Save | None,
        unopened: tuple[Path, Refusal] | None = None,
        notices: Sequence[str] = (),
    ) -> None:
        """Open on the save, else on the list, or on the ways out for one that would not open."""
        theme = "mono" if os.environ.get("NO_COLOR") else settings.theme
        super().__init__(ansi_color=theme in ANSI_THEMES)
        self.settings, self._first, self._unopened = settings, save, unopened
        self._notices = notices
        self.controls: Controls | None = None
        self.animation_level = "none"
        self.register_theme(textual_theme(theme))
        # Setting it in the usual way would parse every stylesheet twice before the first frame.
        self.set_reactive(TrackerApp.theme, theme)
        self.stylesheet.set_variables(self.get_css_variables())

    def get_default_screen(self) -> Screen[Any]:
        return FightScreen(self._first) if self._first else Screen()

    def on_ready(self) -> None:
        self.set_keymap(keys.keymap(self.settings))
        self.run_worker(self._start())

    async def _start(self) -> None:
        if self._first:
            await self._take_control(self._first)
        else:
            from vaelora_tracker.tui.dialogs.saves import SavesDialog

            await self.push_screen(
                SavesDialog(None, self._unopened, " ".join(self._notices)), self._play_first
            )
        if not gc.isenabled():
            # The command line turned collecting off for the start.
            gc.freeze()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            gc.enable()
        await self.route_input()

    async def _play_first(self, save: Save | None) -> None:
        self._first = save
        if save is None:
            self.exit()
        else:
            await self.push_screen(FightScreen(save))
            await self._take_control(save)

    async def _take_control(self, save: Save) -> None:
        """Load what the first frame can do without."""
        # Importing in a thread lets the frame be written meanwhile.
        controls = await asyncio.to_thread(import_module, "vaelora_tracker.tui.controls")
        screen = self.screen
        assert isinstance(screen, FightScreen)
        save.notices[:0] = self._notices
        self.controls = ready = controls.Controls(screen, self.settings, save)
        await screen.mount(screen.footer)
        await ready.load_library()
        screen.refresh_bindings()
        self.set_interval(_TICK_SECONDS, lambda: ready.run(ready.runner.tick))

    @property
    def _in_fight(self) -> "Controls | None":
        """The controls of the fight screen, or None while a dialog is in front."""
        return self.controls if self.controls and self.controls.screen.is_active else None

    def take_key(self, event: events.Key) -> bool:
        return bool((fight := self._in_fight) and (fight.is_leaving or fight.take_key(event)))

    def input_handled(self) -> None:
        if fight := self._in_fight:
            fight.redraw()
            self.call_after_refresh(fight.runner.tidy)

    def action_control(self, name: str, *values: object) -> None:
        if fight := self._in_fight:
            with fight.guarded(name):
                attrgetter(name)(fight)(*values)

    def on_prompt_pasted(self, pasted: Prompt.Pasted) -> None:
        self.action_control("paste", pasted.text)

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        self.action_control("click", click.kind, click.value)

    def get_key_display(self, binding: Binding) -> str:
        return binding.key_display or keys.label(binding.key)

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool:
        if action == "control":
            return bool(self.controls and self.controls.is_enabled(*parameters))
        return action != "quit" or "quit" in self.settings.keys.values()

    async def action_quit(self) -> None:
        if self.controls is None:
            self.exit()
            return
        if not self._in_fight:
            self.pop_screen()
        self.action_control("leave")

    def close(self) -> Save | None:
        """Let go of the players' page, and of the save that was open last, which is returned."""
        if self.controls:
            self.controls.runner.tidy()
            self.controls.sharing.close()
        if save := self.controls.session.save if self.controls else self._first:
            save.close()
        return save
