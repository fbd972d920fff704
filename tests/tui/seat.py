"""A game master in front of the real app, through Pilot."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events

from vaelora_tracker.core.report import state_json
from vaelora_tracker.saves import catalog
from vaelora_tracker.session.session import Session
from vaelora_tracker.settings.config import load_settings
from vaelora_tracker.tui.app import TrackerApp
from vaelora_tracker.tui.picker import Picker
from vaelora_tracker.tui.shell import Shell

_NAMES = {"\n": "enter", "\t": "tab"}


def prepared(script="", *, ruleset="vaelora", demo=True):
    """A save, with these lines played before the screen opens."""
    save = catalog.demo(ruleset) if demo else catalog.new("Campaign", ruleset)
    session = Session(save)
    for line in filter(None, script.split(";")):
        assert session.submit(line.strip()).error is None, line
    return save


@asynccontextmanager
async def seated(script="", *, size=(80, 24), save=None, picker=False, shell=None, **options):
    shell = shell or Shell(load_settings())
    if picker:
        shell.dialog = Picker(shell)
    else:
        shell.sit_down(save or prepared(script, **options))
    app = TrackerApp(shell)
    try:
        async with app.run_test(size=size) as pilot:
            yield Seat(app, pilot)
    finally:
        shell.close()


class Seat:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.shell = app, pilot, app.shell
        self.keys = 0
        self.enters = 0
        """Presses of Enter or of the key for `next`."""

    async def send(self, *messages):
        """Returns once the app has handled them and drawn the result."""
        for message in messages:
            self.app.post_message(message)
        for _ in range(2):
            handled = asyncio.Event()
            if self.shell.is_done or not self.app.call_later(handled.set):
                return
            while not (handled.is_set() or self.shell.is_done):
                await asyncio.sleep(0)

    def _key(self, name, text, delay):
        self.keys += 1
        self.enters += name in ("enter", "ctrl+n")
        key = events.Key(name, text)
        key.time += delay
        return key

    async def type(self, text, *, blind=False):
        """At a person's pace, having read the screen; or `blind`, all in one burst."""
        delay = 0 if blind else 60
        await self.send(*(self._key(_NAMES.get(key, key), key, delay) for key in text))

    async def press(self, *names):
        await self.send(*(self._key(name, None, 60) for name in names))

    async def paste(self, text):
        await self.send(events.Paste(text))

    def find(self, text):
        y = next(y for y, row in enumerate(self.rows) if text in row)
        return self.rows[y].index(text), y

    async def click(self, text):
        x, y = self.find(text)
        await self.send(events.MouseDown(None, x, y, 0, 0, 1, False, False, False))

    async def wheel(self, text, turns):
        kind = events.MouseScrollDown if turns > 0 else events.MouseScrollUp
        x, y = self.find(text)
        await self.send(
            *(kind(None, x, y, 0, 0, 0, False, False, False) for _ in range(abs(turns)))
        )

    async def until(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(0.01)
            self.app.tick()

    def style_of(self, text):
        x, y = self.find(text)
        return next(iter(self.app.canvas.render_line(y).crop(x, x + 1))).style

    def row(self, text):
        return self.rows[self.find(text)[1]]

    @property
    def rows(self):
        canvas = self.app.canvas
        return [canvas.render_line(y).text for y in range(len(canvas.lines))]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def prose(self):
        """The screen's words, as if nothing were wrapped."""
        return " ".join(self.text.translate(str.maketrans("│┃▎┊", "    ")).split())

    @property
    def session(self):
        return self.shell.desk.session

    @property
    def prompt(self):
        return self.shell.desk.prompt.text

    @property
    def played(self):
        return [step.line for step in self.session.save.history()][::-1]

    @property
    def state(self):
        return state_json(self.session.ruleset, self.session.fight)

    def __getitem__(self, name):
        return {who["name"]: who for who in self.state["combatants"]}[name]
