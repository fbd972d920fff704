"""The Textual app: its theme and keys, which screen it opens on, and leaving."""

import gc
import os
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.screen import Screen

from vaelora_tracker.errors import Refusal
from vaelora_tracker.players.web.sharing import Sharing
from vaelora_tracker.saves.save import Save
from vaelora_tracker.settings.config import Settings
from vaelora_tracker.tui import keys
from vaelora_tracker.tui.fight_screen import FightScreen
from vaelora_tracker.tui.key_router import KeyRouter
from vaelora_tracker.tui.themes import ANSI_THEMES, textual_theme


class TrackerApp(KeyRouter):
    TITLE = "Vaelora Tracker"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [keys.QUIT]
    # The `palette` command opens it, so that its key can be remapped like any other.
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self, settings: Settings, save: Save | None, unopened: tuple[Path, Refusal] | None = None
    ) -> None:
        """Without a save it offers the saves, or the ways out for one that would not open."""
        theme = "mono" if os.environ.get("NO_COLOR") else settings.theme
        super().__init__(ansi_color=theme in ANSI_THEMES)
        self.settings, self._first, self._unopened = settings, save, unopened
        self.sharing = Sharing()
        self.fight_screen: FightScreen | None = None
        self.animation_level = "none"
        self.register_theme(textual_theme(theme))
        self.theme = theme

    def get_default_screen(self) -> Screen[Any]:
        if self._first:
            self.fight_screen = FightScreen(self.settings, self.sharing, self._first)
        return self.fight_screen or Screen()

    def on_ready(self) -> None:
        if not gc.isenabled():
            # The command line turned collecting off for the start.
            gc.freeze()
            gc.enable()
        self.set_keymap(keys.keymap(self.settings))
        self.run_worker(self._start())

    async def _start(self) -> None:
        if self.fight_screen:
            await self.fight_screen.finish_loading()
        else:
            from vaelora_tracker.tui.dialogs.saves import SavesDialog

            await self.push_screen(SavesDialog(None, self._unopened), self._play_first)
        await self.route_input()

    async def _play_first(self, save: Save | None) -> None:
        if save is None:
            self.exit()
        else:
            screen = self.fight_screen = FightScreen(self.settings, self.sharing, save)
            await self.push_screen(screen)
            await screen.finish_loading()

    def take_key(self, event: events.Key) -> bool:
        screen = self.screen
        return isinstance(screen, FightScreen) and (screen.is_leaving or screen.take_key(event))

    def input_handled(self) -> None:
        if self.fight_screen and self.fight_screen.is_active:
            self.fight_screen.redraw()

    def get_key_display(self, binding: Binding) -> str:
        return binding.key_display or keys.label(binding.key)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "quit" or "quit" in self.settings.keys.values()

    async def action_quit(self) -> None:
        if self.fight_screen is None:
            self.exit()
            return
        if self.screen is not self.fight_screen:
            self.pop_screen()
        self.fight_screen.leave()

    def close(self) -> Save | None:
        """Let go of the players' page, and of the save that was open last, which is returned."""
        self.sharing.close()
        if save := self.fight_screen.session.save if self.fight_screen else self._first:
            save.close()
        return save
