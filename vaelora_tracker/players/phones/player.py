"""One seated player: what their phone shows, and what a tap on it comes to."""

import secrets
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from vaelora_tracker.engine.events import Event, Thrown
from vaelora_tracker.engine.fight import Combatant, Fight, Id, Offer
from vaelora_tracker.players.phones import questions
from vaelora_tracker.players.phones.messages import Panel, PublicQuestion, Tap
from vaelora_tracker.players.phones.moves import END_TURN, Move, Proposal, moves_of, offers_to
from vaelora_tracker.players.rolls import PublicRoll, own_roll
from vaelora_tracker.players.sight import without_secrets
from vaelora_tracker.powers.display import Waiting
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.session import Session


class _Handed(NamedTuple):
    """A line of theirs has gone to the screen, and the session's next reply tells how it went."""

    roll: int | None = None
    """If the app is to roll for them, how many of the command's rolls come before that one."""
    offer: Offer | None = None


def _rolls(events: Iterable[Event]) -> list[Thrown]:
    return [event.roll for event in events if event.roll]


class Player:
    def __init__(self, who: Id) -> None:
        self.who = who
        self.proposal: Proposal | None = None
        self.notice = ""
        self.question: PublicQuestion | None = None
        self._offer: Waiting | None = None
        self._passed: list[Offer] = []
        self._moves: tuple[Move, ...] = ()
        self._turn: object = None
        self._is_taken = False
        self._meaning: object = None
        self._token = ""
        self._handed: _Handed | None = None
        self._reply: Reply | None = None
        self._rolled: PublicRoll | None = None

    def panel(self, session: Session, seen: Fight[Any], names: Mapping[Id, str]) -> Panel:
        """Catch up with the fight. `seen` stands at the turn that the players are told of."""
        own = seen[self.who] if self.who in seen else without_secrets(session.fight[self.who])
        self._follow_turn(session, seen, own)
        if session.reply is not self._reply:
            self._read_reply(session)
        meaning = self._find_question(session, own, names) or (
            (self._turn, self._moves, self.proposal)
        )
        if meaning != self._meaning:
            self._meaning, self._token = meaning, secrets.token_hex(6)
        is_choosing = not self.question and not self.proposal
        return Panel(
            name=names.get(self.who, own.name),
            token=self._token,
            question=self.question,
            moves=tuple(move.button(names) for move in self._moves if is_choosing),
            proposed=self.proposal.words(names) if self.proposal else "",
            notice=self.notice,
            rolled=self._rolled,
        )

    def _read_reply(self, session: Session) -> None:
        reply, handed = session.reply, self._handed
        self._reply, self._handed = reply, None
        if reply.rewound:
            self._rolled = None
        if handed and reply.error:
            # The reason is in the GM's words, and may name anyone.
            self.notice = "That could not be done. The GM can see why."
            self._passed += filter(None, [handed.offer])
        elif handed and handed.roll is not None:
            made = _rolls(reply.events or session.unfinished)[handed.roll : handed.roll + 1]
            self._rolled = own_roll(made[0]) if made and not reply.rewound else None

    def _hand_over(self, handed: _Handed) -> None:
        self._handed, self._rolled, self.notice = handed, None, ""

    def _find_question(self, session: Session, own: Combatant, names: Mapping[Id, str]) -> object:
        """Returns what tells this question from any other, even one that reads the same."""
        fight, before = session.fight, self._offer
        self.question = self._offer = None
        if request := session.request:
            if questions.is_for(request, own) and not session.asks_secretly:
                self.question = questions.worded(request, self.who, session.actor, names)
            return self.question and (id(session), session.asking)
        self._passed = [old for old in self._passed if any(old is one for one in fight.offers)]
        for waiting, question in offers_to(session.ruleset, fight, own, names):
            if not any(waiting.offer is old for old in self._passed):
                self._offer, self.question = waiting, question
                return self._meaning if before and before.offer is waiting.offer else object()
        return None

    def _follow_turn(self, session: Session, seen: Fight[Any], own: Combatant) -> None:
        fight = session.fight
        is_up = self.who in (fight.active, seen.active)
        turn = (id(session.save), fight.number, fight.round) if is_up else None
        self._moves = tuple(moves_of(session.ruleset, seen, own)) if is_up else ()
        if turn != self._turn:
            self._turn, self.proposal, self.notice = turn, None, ""
        if proposal := self.proposal:
            # On a hidden turn the view holds still, and so an ended turn seems to be waiting yet.
            is_done = self._is_taken and (proposal.move != END_TURN or fight.active == self.who)
            if is_done or not proposal.is_among(self._moves):
                self.proposal = None

    def waiting_proposal(self, session: Session) -> Proposal | None:
        """The proposal, if the GM could take it now."""
        is_due = session.fight.active == self.who and not session.question and not self._is_taken
        return self.proposal if is_due else None

    def take_proposal(self) -> None:
        self._is_taken = True
        self._handed = _Handed()

    def answer(self, session: Session, tap: Tap) -> str | None:
        if tap.token != self._token or not self.question:
            return None
        if session.request:
            line = questions.answer_line(session.request, self.who, self.question, tap)
            if line is not None:
                is_for_app = line == questions.ROLL_FOR_ME
                self._hand_over(_Handed(len(_rolls(session.unfinished)) if is_for_app else None))
            return line
        if self._offer and tap.choice == 0:
            self._hand_over(_Handed(offer=self._offer.offer))
            return self._offer.line
        if self._offer and tap.choice == 1:
            self._passed.append(self._offer.offer)
        return None

    def propose(self, tap: Tap) -> None:
        if tap.token != self._token or self.question or self.proposal:
            return
        if tap.choice is None or not 0 <= tap.choice < len(self._moves):
            return
        move, places = self._moves[tap.choice], dict.fromkeys(tap.targets)
        most = len(move.targets) if move.several else 1
        is_aimed = 0 < len(places) <= most and all(0 <= at < len(move.targets) for at in places)
        if is_aimed or not (move.targets or places):
            self.proposal = Proposal(self.who, move, tuple(move.targets[at] for at in places))
            self._is_taken, self._rolled, self.notice = False, None, ""

    def withdraw(self, tap: Tap) -> None:
        if tap.token == self._token:
            self.proposal = None
