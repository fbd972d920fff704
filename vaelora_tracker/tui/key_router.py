"""Keeping input in order at any speed.

Textual passes each key on without waiting for the one before. Letters would overtake an Enter that
is still on its way to a binding, and be lost while a dialog opens. So input waits here, and each
event is passed on once all that the previous one set off has been handled.
"""

import asyncio
import math
from contextlib import suppress
from typing import NamedTuple

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.errors import NoWidget

from vaelora_tracker.tui.keys import as_pressed

_FRAME_SECONDS = 0.01
"""Time for the frame to be drawn, before work that only the next key needs."""
_REPEAT_BEGINS = (0.2, 0.8)
"""Keyboards begin to repeat a held key somewhere between these many seconds."""
_REPEAT_SECONDS = 0.12


class EnterTiming(NamedTuple):
    gap: float = math.inf
    """Seconds since the key before, if that was Enter too."""
    is_held: bool = False


class KeyRouter(App[None], inherit_bindings=False):
    def __init__(self, *, ansi_color: bool) -> None:
        super().__init__(ansi_color=ansi_color)
        self.held: asyncio.Queue[events.Event] = asyncio.Queue()
        self.enter_timing = EnterTiming()
        """Of the Enter that is being handled."""
        self._previous_key = ""
        self._arrived = self._passed = events.Key("", None)

    def take_key(self, event: events.Key) -> bool:
        """Look at a key before anything else does, and return whether that has dealt with it."""
        return False

    def input_handled(self) -> None:
        """React to an event that has been handled, before the frame that shows it."""

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.InputEvent | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Key):
            for key in as_pressed(event, self._previous_key):
                self.held.put_nowait(key)
                self._arrived = key
            self._previous_key = event.key
        else:
            self.held.put_nowait(event)

    async def route_input(self) -> None:
        """Run this as a worker. Until then, input is held."""
        await self._settle()
        while True:
            event = await self.held.get()
            if isinstance(event, events.MouseMove):
                await super().on_event(event)
            else:
                await self._pass_on(event)
            self.held.task_done()

    async def _pass_on(self, event: events.Event) -> None:
        # A file that is dragged in is pasted while another window has the focus.
        self.app_focus = self.app_focus or not isinstance(event, events.MouseEvent)
        is_typing = isinstance(event, events.Key) and event.is_printable
        if isinstance(event, events.Key):
            await self._time(event)
        is_taken = isinstance(event, events.Key) and self.take_key(event)
        if not is_taken:
            # The command palette must have its results before Enter chooses among them.
            while self.screen.is_modal and not is_typing and self._screen_is_working():
                await asyncio.sleep(0.01)
            with self.batch_update():
                await super().on_event(event)
                if event.is_forwarded:
                    await self._settle(event)
            self.screen.check_idle()
        self.input_handled()
        if not (is_taken and is_typing):
            if self.held.empty():
                await asyncio.sleep(_FRAME_SECONDS)
            await self._settle()

    async def _time(self, key: events.Key) -> None:
        before, self._passed = self._passed, key
        if key.key == "enter":
            gap = key.time - before.time if before.key == "enter" else math.inf
            is_held = self.enter_timing.is_held and gap < _REPEAT_SECONDS
            if _REPEAT_BEGINS[0] < gap < _REPEAT_BEGINS[1]:
                # A first repeat looks like a second press, until the next follows it.
                await asyncio.sleep(_REPEAT_SECONDS)
                is_held = self._arrived is not key and self._arrived.key == "enter"
            self.enter_timing = EnterTiming(gap, is_held)

    def _screen_is_working(self) -> bool:
        return any(one.node is self.screen and not one.is_finished for one in self.workers)

    def _path(self, event: events.Event | None) -> list[DOMNode]:
        """Return the nodes that an event bubbles through."""
        first: DOMNode = self.focused or self.screen
        if isinstance(event, events.MouseEvent):
            with suppress(NoWidget):
                first = self.get_widget_at(event.screen_x, event.screen_y)[0]
        return first.ancestors_with_self

    async def _settle(self, event: events.Event | None = None) -> None:
        path: list[DOMNode] = []
        running: list[DOMNode] = []
        while path != self._path(event) or any(node.message_queue_size for node in running):
            path, running = self._path(event), []
            # A closed dialog's callback runs after the app's next message, so the app goes twice.
            for node in (*path, self):
                reached = asyncio.get_running_loop().create_future()
                if node.call_later(reached.set_result, None):
                    running.append(node)
                    # A node that is being removed never gets to the callback.
                    ends = [reached] if node is self else [reached, node.task]
                    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
