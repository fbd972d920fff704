"""A game master at the keyboard, for tests that read like a moment at the table."""

import os
import re
from functools import cache
from tempfile import TemporaryDirectory
from unittest.mock import patch

from vaelora_tracker.autoplay.policy.choosing import Policy
from vaelora_tracker.engine.report import roll_json, state_json
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import snapshot
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import folders

SHIPPED_GAMES = tuple(dict.fromkeys((*games.BUILT_IN, *games.examples())))


@cache
def shipped_library(ruleset):
    with TemporaryDirectory() as empty, patch.dict(os.environ, VAELORA_HOME=empty):
        return load_library(games.load(ruleset).ruleset)


def lines_of(script):
    """`;` parts lines, except in a power's text, which runs to the end of its own line."""
    for line in script.strip().split("\n"):
        before, *power = re.split(r"(?:^|;) *(?=power )", line, maxsplit=1)
        yield from before.split(";") if before or not power else ()
        yield from power


def usual_line(session):
    """What the simulator would type next for someone who uses no power."""
    ruleset, fight = session.ruleset, session.fight
    policy = Policy(ruleset, session.library, fight.rules)
    queued = [one.who for one in ruleset.queued_attacks(fight)]
    for who in map(fight.holder, (fight.active, *fight.sharing) if fight.active else queued):
        action = policy.intent(fight, who, policy.foes_of(fight, who)).action
        if action and fight.triggered is None:
            return str(action) if who.id == fight.active else f"{who.tag}: {action}"
    return "next"


class GM:
    """`gm("start; next")` plays lines, all of which must be accepted; `gm["Ana"]` is her JSON.

    With `asks`, questions wait as they do on screen. With `path`, the fight is saved there and
    the library includes the user's content.
    """

    def __init__(self, script="", *, ruleset="vaelora", asks=False, path=None, seed=1, fight=None):
        library = None if path else shipped_library(ruleset)
        save = Save.create(path, ruleset, seed=seed, fight=fight)
        self.session = Session(save, asks=asks, library=library)
        self.reply = None
        if script:
            self(script)

    @classmethod
    def demo(cls, ruleset="vaelora", **options):
        fight = snapshot.read(folders.shipped("saves") / f"{ruleset}.toml")[1]
        return cls(ruleset=ruleset, fight=fight, **options)

    def __call__(self, script):
        for line in lines_of(script):
            self.reply = self.session.submit(line.strip())
            assert self.reply.error is None, f"`{line.strip()}`: {self.reply.error}"
        return self

    def refused(self, line, kind):
        """The message with which the line is refused, as that kind. Nothing may have changed."""
        before = self.session.fight
        reply = self.session.submit(line)
        error = reply.error
        assert error, f"`{line}` was accepted"
        assert isinstance(reply.refusal, kind), f"`{line}`: {reply.refusal!r}"
        assert self.session.fight == before
        return error

    def reopen(self):
        path, asks = self.session.save.path, self.session.asks
        self.session.save.close()
        self.session = Session(Save.open(path), asks=asks)
        return self

    def __getitem__(self, name):
        return {who["name"]: who for who in self.state["combatants"]}[name]

    def statuses(self, name):
        return [status["name"] for status in self[name]["statuses"]]

    def preview(self, line):
        return " · ".join(self.session.preview(line).parts)

    @property
    def state(self):
        return state_json(self.session.ruleset, self.session.fight)

    @property
    def active(self):
        return self.state["active"]

    @property
    def names(self):
        return [who["name"] for who in self.state["combatants"]]

    @property
    def question(self):
        return self.session.question

    @property
    def rolls(self):
        return [roll_json(event.roll) for event in self.reply.events if event.roll]

    @property
    def dice(self):
        return [roll["dice"] for roll in self.rolls]

    @property
    def warnings(self):
        return self.reply.warnings

    @property
    def log(self):
        return "\n".join(self.reply.log)
