"""What one command has to say: its events, its warnings, and lines for the GM alone."""

from collections.abc import Sequence

from vaelora_tracker.engine.events import Event, Name, Span, Tone, Verdict
from vaelora_tracker.engine.fight import Combatant, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Part

UNREAD = Event(spans=())
"""Stands for an event that nobody will read. The rules still notice that something was logged."""


def spans_of(parts: Sequence[Part]) -> tuple[Span, ...]:
    return tuple([part if isinstance(part, str) else Name.of(part) for part in parts if part])


def name_of(who: Combatant | None) -> Name | None:
    return None if who is None else Name.of(who)


class Log:
    def __init__(self, *, is_read: bool) -> None:
        """Without `is_read`, as in the simulator, no event is worded."""
        self.is_read = is_read
        self.secret = False
        self.events: list[Event] = []
        self.warnings: list[str] = []
        self.shown: list[str] = []

    def say(self, *parts: Part, tone: Tone = "plain") -> None:
        if self.is_read:
            self.events.append(Event(spans=spans_of(parts), tone=tone, secret=self.secret))
        else:
            self.events.append(UNREAD)

    def judge(self, who: Id | None, kind: str, won: bool, against: Combatant | None = None) -> None:
        """Note how their latest roll of this kind came out, for the players' view."""
        if not self.is_read:
            return
        for place in reversed(range(len(self.events))):
            event = self.events[place]
            if (roll := event.roll) and (roll.kind, roll.who and roll.who.id) == (kind, who):
                verdicts = (*roll.verdicts, Verdict(won=won, against=name_of(against)))
                self.events[place] = replace(event, roll=replace(roll, verdicts=verdicts))
                return

    def keep_secret(self, begun: int) -> None:
        """What someone unseen has just done: the events from `begun` on, until the turn moves."""
        for place in range(begun, len(self.events) * self.is_read):
            if self.events[place].tone in ("turn", "heading"):
                return
            self.events[place] = replace(self.events[place], secret=True)

    def warn(self, text: str) -> None:
        """A rule is being bent, and the command goes ahead."""
        if text not in self.warnings:
            self.warnings.append(text)
            self.say(text, tone="warning")

    def show(self, *lines: str) -> None:
        """Tell the GM something that is not part of the fight's story, such as a sheet."""
        self.shown += lines
