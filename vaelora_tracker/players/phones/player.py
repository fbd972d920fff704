"""One seated player: what their phone shows, and what a tap on it comes to."""

import secrets
from collections.abc import Mapping
from typing import Any

from vaelora_tracker.core.fight import Fight, Id
from vaelora_tracker.players.phones import questions
from vaelora_tracker.players.phones.messages import Panel, PublicQuestion, Tap
from vaelora_tracker.players.phones.moves import END_TURN, Move, Proposal, moves_of, targets_of
from vaelora_tracker.session.session import Session


class Player:
    def __init__(self, who: Id) -> None:
        self.who = who
        self.proposal: Proposal | None = None
        self.notice = ""
        self.question: PublicQuestion | None = None
        self._moves: tuple[Move, ...] = ()
        self._targets: tuple[Id, ...] = ()
        self._turn: object = None
        self._is_taken = False
        self._meaning: object = None
        self._token = ""

    def panel(self, session: Session, seen: Fight[Any], names: Mapping[Id, str]) -> Panel:
        """Catch up with the fight. `seen` stands at the turn that the players are told of."""
        request = session.request
        self.question = None
        if request and questions.asked_of(request) == self.who and not session.asks_secretly:
            self.question = questions.worded(request, session.actor, names)
        self._follow_turn(session, seen)
        meaning: object = (self._turn, self._moves, self._targets, self.proposal)
        if self.question:
            meaning = (id(session), session.asking)
        if meaning != self._meaning:
            self._meaning, self._token = meaning, secrets.token_hex(6)
        is_choosing = not self.question and not self.proposal
        return Panel(
            name=names.get(self.who, session.fight[self.who].name),
            token=self._token,
            question=self.question,
            moves=tuple(move.button for move in self._moves if is_choosing),
            targets=tuple(names[who] for who in self._targets if is_choosing),
            proposed=self.proposal.words(names) if self.proposal else "",
            notice=self.notice if is_choosing else "",
        )

    def _follow_turn(self, session: Session, seen: Fight[Any]) -> None:
        fight, ruleset = session.fight, session.ruleset
        is_up = self.who in (fight.active, seen.active)
        turn = (id(session.save), fight.number, fight.round) if is_up else None
        self._moves = moves_of(ruleset, seen, fight[self.who]) if is_up else ()
        self._targets = targets_of(ruleset, seen) if is_up else ()
        if turn != self._turn:
            self._turn, self.proposal, self.notice = turn, None, ""
        if proposal := self.proposal:
            is_possible = proposal.move in self._moves and proposal.target in (*self._targets, None)
            # On a hidden turn the view holds still, and so an ended turn seems to be waiting yet.
            is_done = self._is_taken and (proposal.move != END_TURN or fight.active == self.who)
            if is_done or not is_possible:
                self.proposal = None

    def waiting_proposal(self, session: Session) -> Proposal | None:
        """The proposal, if the GM could take it now."""
        is_due = session.fight.active == self.who and not session.question and not self._is_taken
        return self.proposal if is_due else None

    def take_proposal(self) -> None:
        self._is_taken = True

    def answer(self, session: Session, tap: Tap) -> str | None:
        if tap.token != self._token or not self.question or not session.request:
            return None
        return questions.answer_line(session.request, self.question, tap)

    def propose(self, tap: Tap) -> None:
        if tap.token != self._token or self.question or self.proposal:
            return
        if tap.choice is None or tap.choice not in range(len(self._moves)):
            return
        move, target = self._moves[tap.choice], None
        if move.button.aimed:
            if tap.target is None or tap.target not in range(len(self._targets)):
                return
            target = self._targets[tap.target]
        self.proposal, self._is_taken, self.notice = Proposal(self.who, move, target), False, ""

    def withdraw(self, tap: Tap) -> None:
        if tap.token == self._token:
            self.proposal = None
