"""The phones in the room, as the GM's app sees them. It hands back the lines to submit."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Unavailable
from vaelora_tracker.players.past import RecentSteps
from vaelora_tracker.players.phones.gm_typing import REACTION, Typing
from vaelora_tracker.players.phones.messages import Phone, SeatPanel, Tap
from vaelora_tracker.players.phones.player import Player
from vaelora_tracker.players.phones.seats import Seats
from vaelora_tracker.players.sight import shown_names
from vaelora_tracker.players.turn import public_stop
from vaelora_tracker.session.session import Session

_MOST_JOINING = 12
_REVOKED = "The GM has taken your seat back."


class PhoneRequest(NamedTuple):
    """Something that a phone wants of the GM."""

    phone: Phone
    text: str
    line: str = ""
    """The command that is proposed; empty when the phone asks for a seat."""


def _code(phone: Phone) -> str:
    return str(10 + int(phone[:8], 16) % 90)


class Room:
    def __init__(self, session: Session, clock: Callable[[], float] = time.monotonic) -> None:
        self.session = session
        self.seats = Seats()
        self.typing = Typing(clock)
        self.lobby = SeatPanel()
        """What a phone without a panel of its own is shown."""
        self.panels: dict[Phone, SeatPanel] = {}
        self.waiting: list[PhoneRequest] = []
        """The first is what the GM's key takes."""
        self._clock = clock
        self._players: dict[Phone, Player] = {}
        self._joining: dict[Phone, str] = {}
        self._unseated: dict[Phone, str] = {}
        """What to tell each phone that was refused a seat, or has lost one."""
        self._news: list[str] = []
        self._save, self._past = session.save, RecentSteps()
        self._first_left = float("-inf")

    @property
    def waited_for(self) -> str:
        """The character whose phone shows the question that waits."""
        asked = (player for player in self._players.values() if player.question)
        return next((self.session.fight[player.who].name for player in asked), "")

    def take_news(self) -> list[str]:
        """Return what players have done that the log would not show, such as a pass.

        It is told once.
        """
        news, self._news[:] = self._news[:], []
        return news

    def refresh(self) -> None:
        """Catch up with the session. Call it after anything that may have changed that."""
        session, fight = self.session, self.session.fight
        if session.save is not self._save:
            self._save, self._past, self._players = session.save, RecentSteps(), {}
        names = shown_names(fight)
        seen = public_stop(session.ruleset, fight, self._past.of(session.save))
        self._seat_players()
        self.lobby = SeatPanel(characters=tuple(who.name for who in seen if who.side == "pc"))
        characters = self.lobby.characters
        self._joining = {one: name for one, name in self._joining.items() if name in characters}
        self.panels = {
            **{one: replace(self.lobby, notice=why) for one, why in self._unseated.items()},
            **{one: SeatPanel(name=name, code=_code(one)) for one, name in self._joining.items()},
            **{one: player.panel(session, seen, names) for one, player in self._players.items()},
        }
        self._queue()

    def _seat_players(self) -> None:
        fight = self.session.fight
        for phone, player in self._players.items():
            if phone in self.seats.names and player.who in fight:
                with suppress(Unavailable):  # Under the old name, the phone has to ask again.
                    self.seats.give(phone, fight[player.who].name)
        ids: dict[str, Id] = {fold(who.name): who.id for who in fight if who.side == "pc"}
        before, self._players = self._players, {}
        for phone, name in self.seats.names.items():
            if (who := ids.get(fold(name))) is not None:
                known = before.get(phone)
                is_same = known is not None and known.who == who
                self._players[phone] = before[phone] if is_same else Player(who, self._news.append)
        for phone in before.keys() - self.seats.names.keys():
            name = fight[before[phone].who].name if before[phone].who in fight else ""
            is_replaced = name and self.seats.holder(name)
            why = f"Another phone now plays {name}." if is_replaced else _REVOKED
            self._unseated[phone] = why

    def _queue(self) -> None:
        now = []
        for phone, name in self._joining.items():
            instead = ", in place of another" if self.seats.holder(name) else ""
            now.append(PhoneRequest(phone, f"Phone {_code(phone)} asks to play {name}{instead}"))
        for phone, player in self._players.items():
            if wish := player.wish(self.session):
                now.append(PhoneRequest(phone, *wish))
        kept = [one for one in self.waiting if one in now]
        if self.waiting and kept[:1] != self.waiting[:1]:
            self._first_left = self._clock()
        self.waiting = kept + [one for one in now if one not in kept]

    def receive(self, phone: Phone, tap: Tap) -> str | None:
        """Return the answer to submit, if the tap gives one.

        A late, doubled or stray tap does nothing.
        """
        self.refresh()
        player, line = self._players.get(phone), None
        if tap.do == "leave":
            self.seats.revoke(phone)
            self._joining.pop(phone, None)
            self._players.pop(phone, None)
        elif player:
            request, asking = self.session.request, self.session.asking
            line = player.tapped(self.session, tap)
            if line is not None or asking != self.session.asking:
                self.typing.phone_answered(self.session.fight[player.who].name, request)
        elif tap.do == "join" and len(self._joining) < _MOST_JOINING:
            self._joining.setdefault(phone, tap.name)
            self._unseated.pop(phone, None)
        self.refresh()
        return line

    def _first(self) -> PhoneRequest | None:
        """Return the first that waits, or None if the key was meant for one that has just left."""
        self.refresh()
        is_settled = self._clock() > self._first_left + REACTION / 2
        return self.waiting[0] if self.waiting and is_settled else None

    def take(self) -> PhoneRequest | None:
        """Say yes to the first that waits. If it has a line, submit that, and then refresh."""
        if first := self._first():
            if first.line:
                self._players[first.phone].granted(self.session)
            else:
                self.seats.give(first.phone, self._joining[first.phone])
                del self._joining[first.phone]
        return first

    def decline(self) -> PhoneRequest | None:
        if first := self._first():
            if first.line:
                self._players[first.phone].declined()
            else:
                del self._joining[first.phone]
                self._unseated[first.phone] = "The GM said no."
        return first
