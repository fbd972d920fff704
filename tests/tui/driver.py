"""A game master in front of the real app, through Pilot."""

import asyncio
import time
from contextlib import asynccontextmanager
from itertools import groupby

from textual import events
from textual.geometry import Region
from textual.strip import Strip

from vaelora_tracker.engine.report import state_json
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves import catalog
from vaelora_tracker.storage.settings.config import load_settings
from vaelora_tracker.tui.app import TrackerApp

_NAMES = {"\n": "enter", "\t": "tab"}


def _mouse(kind, x, y):
    return kind(None, x, y, 0, 0, 1, False, False, False)


def prepared(script="", *, ruleset="vaelora", demo=True):
    """A save, with these lines played before the screen opens."""
    save = catalog.demo(ruleset) if demo else catalog.new("Campaign", ruleset)
    session = Session(save)
    for line in filter(None, script.split(";")):
        assert session.submit(line.strip()).error is None, line
    return save


@asynccontextmanager
async def playing(script="", *, size=(80, 24), save=None, settings=None, **options):
    """`save=False` opens the app on no save, as on the first run."""
    save = prepared(script, **options) if save is None else save
    app = TrackerApp(settings or load_settings(), save or None)
    try:
        async with app.run_test(size=size) as pilot:
            gm = Driver(app, pilot)
            await gm.send(events.MouseMove(None, 0, 0, 0, 0, 0, False, False, False))
            yield gm
    finally:
        app.close()


def strips(app):
    """The screen's rows, as its widgets paint them."""
    rows = []
    for y in range(app.size.height):
        parts, x = [], 0
        for (widget, region), cells in groupby(
            app.screen.get_widget_at(x, y) for x in range(app.size.width)
        ):
            width = len(list(cells))
            [strip] = widget.render_lines(Region(0, y - region.y, region.width, 1))
            parts.append(strip.crop_extend(x - region.x, x - region.x + width, None))
            x += width
        rows.append(Strip.join(parts))
    return rows


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        self.keys = 0
        self.waits_for_preview = True
        self._seconds = time.monotonic() + 1000
        """When the last key was pressed, by a clock that the test moves."""
        self.enters = 0
        """Presses of Enter or of the key for `next`."""

    async def send(self, *messages):
        """Returns once the app has handled them and drawn the result."""
        for message in messages:
            self.app.post_message(message)
        arrived = asyncio.Event()
        self.app.call_later(arrived.set)
        await self._unless_done(arrived.wait())
        await self._unless_done(self.app.held.join())
        # A frame can ask for another, as when a panel gains a scrollbar.
        for _ in range(3):
            await self._unless_done(self._drawn())

    async def _drawn(self):
        drawn = asyncio.Event()
        while self._is_thinking:
            await asyncio.sleep(0.002)
        for _ in range(5):
            await asyncio.sleep(0)
        self.app.screen.call_after_refresh(drawn.set)
        await drawn.wait()

    @property
    def _is_thinking(self):
        is_previewing = self.waits_for_preview and self.controls and self.controls.guides.is_working
        weighing = [one for one in self.app.workers if one.group in ("proposal", "queued")]
        return is_previewing or not all(one.is_finished for one in weighing)

    async def _unless_done(self, waiting):
        task, deadline = asyncio.ensure_future(waiting), time.monotonic() + 20
        while not (task.done() or self.is_done):
            assert time.monotonic() < deadline
            await asyncio.wait([task], timeout=0.05)
        task.cancel()

    @property
    def is_asking(self):
        return self.session.question is not None

    @property
    def is_done(self):
        return self.app.return_code is not None

    def key(self, name, delay, text=None):
        self.keys += 1
        self.enters += name in ("enter", "ctrl+n")
        key = events.Key(name, text)
        self._seconds += delay
        key.time = self._seconds if delay else key.time
        return key

    async def type(self, text, *, blind=False):
        """At a person's pace, having read the screen; or `blind`, all in one burst."""
        delay = 0 if blind else 2
        await self.send(*(self.key(_NAMES.get(key, key), delay, key) for key in text))

    async def press(self, *names, gap=2):
        """`gap` is the seconds between them."""
        await self.send(*(self.key(name, gap) for name in names))

    async def paste(self, text):
        await self.send(events.Paste(text))

    def find(self, text):
        y = next(y for y, row in enumerate(self.rows) if text in row)
        return self.rows[y].index(text), y

    async def click(self, text):
        x, y = self.find(text)
        await self.send(_mouse(events.MouseDown, x, y), _mouse(events.MouseUp, x, y))

    async def drag(self, first, last):
        (x, y), (to_x, to_y) = self.find(first), self.find(last)
        end = (to_x + len(last) - 1, to_y)
        await self.send(_mouse(events.MouseDown, x, y))
        await self.send(_mouse(events.MouseMove, *end), _mouse(events.MouseUp, *end))

    async def wheel(self, text, turns):
        kind = events.MouseScrollDown if turns > 0 else events.MouseScrollUp
        x, y = self.find(text)
        await self.send(
            *(kind(None, x, y, 0, 0, 0, False, False, False) for _ in range(abs(turns)))
        )

    async def until(self, holds):
        deadline = time.monotonic() + 20
        while not holds():
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(0.01)
            self.controls.run(self.controls.runner.tick)
            await self.send()

    def style_of(self, text):
        x, y = self.find(text)
        return next(iter(strips(self.app)[y].crop(x, x + 1))).style

    def row(self, text):
        return self.rows[self.find(text)[1]]

    @property
    def rows(self):
        return [strip.text for strip in strips(self.app)]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def prose(self):
        """The screen's words, as if nothing were wrapped."""
        return " ".join(self.text.translate(str.maketrans("│┃▎┊▁▂▃▄▅▆▇", " " * 11)).split())

    @property
    def screen(self):
        return self.controls.screen

    @property
    def controls(self):
        return self.app.controls

    @property
    def session(self):
        return self.controls.session

    @property
    def prompt(self):
        return self.screen.prompt.value

    @property
    def played(self):
        return [step.line for step in self.session.save.history()][::-1]

    @property
    def state(self):
        return state_json(self.session.ruleset, self.session.fight)

    def __getitem__(self, name):
        return {who["name"]: who for who in self.state["combatants"]}[name]
