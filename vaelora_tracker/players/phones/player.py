"""One seated player: what their phone shows, and what a tap on it comes to."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice
from vaelora_tracker.engine.text import listed
from vaelora_tracker.players.phones import questions
from vaelora_tracker.players.phones.messages import (
    Button,
    PublicQuestion,
    SeatPanel,
    SentAnswer,
    Tap,
)
from vaelora_tracker.players.phones.moves import (
    END_TURN,
    PhoneMove,
    ProposedMove,
    moves_of,
    offers_to,
)
from vaelora_tracker.players.phones.sent import Sent
from vaelora_tracker.players.sight import without_secrets
from vaelora_tracker.session.offers import Offered
from vaelora_tracker.session.pending import Pending
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.session import Session

_MOST_SENT = 4


class Wish(NamedTuple):
    """Something that a player asks of the GM, and the line that grants it."""

    text: str
    line: str


class _Correction(NamedTuple):
    """The answer that the player should have sent."""

    sent: Sent
    label: str
    line: str


class Player:
    def __init__(self, who: Id, tell_gm: Callable[[str], None]) -> None:
        self.who = who
        self.question: PublicQuestion | None = None
        """The question that waits for them."""
        self.offers: list[Offered] = []
        self._tell_gm = tell_gm
        self._notice = ""
        self._meaning: object = None
        self._token = ""
        self._reply_before: Reply | None = None
        """The session's reply when a line of theirs was handed over. The next one answers it."""

        self._turn: object = None
        self._moves: tuple[PhoneMove, ...] = ()
        self._proposal: ProposedMove | None = None
        self._is_taken = False

        self._occasion: Pending | int = 0
        """The waiting command, or else the step, that has made the offers."""
        self._passed: set[str] = set()
        self._taking = ""

        self._sent: dict[Sent, SentAnswer | None] = {}
        """Their answers, each with what the phone shows of it once the session has taken it."""
        self._mending: Sent | None = None
        self._correction: _Correction | None = None

    # What the phone shows

    def panel(self, session: Session, seen: Fight[Any], names: Mapping[Id, str]) -> SeatPanel:
        """Catch up with the fight. `seen` stands at the turn that the players are told of."""
        own = seen[self.who] if self.who in seen else without_secrets(session.fight[self.who])
        self._follow_turn(session, seen, own)
        self._follow_sent(session)
        self._follow_question(session, own, names)
        offers = self._follow_offers(session, own, names)
        # Two questions or offers may read the same, and must still be told apart.
        asked = self.question and (id(session), session.asking)
        offered = offers and (offers, self._occasion)
        sent = tuple(filter(None, self._sent.values()))
        mend = sent, self._mending, self._correction
        meaning = offered, asked or (self._turn, self._moves, self._proposal, mend)
        if meaning != self._meaning:
            self._meaning, self._token = meaning, secrets.token_hex(6)
        panel = SeatPanel(
            name=names.get(self.who, own.name),
            token=self._token,
            offers=offers,
            notice=self._notice,
        )
        if self.question:
            # A mend has to wait until no question does.
            is_late = any(one.change == "mend" for one in sent)
            return replace(panel, question=self.question, sent=() if is_late else sent)
        if mending := self._mending:
            hint = f"You sent {mending.label}. What should it have been?"
            asked = replace(mending.question, hint=hint, rolls=False, is_mend=True)
            return replace(panel, question=asked)
        if correction := self._correction:
            return replace(panel, proposed=f"Mend {correction.sent.label} → {correction.label}")
        if self._proposal:
            return replace(panel, proposed=self._proposal.words(names))
        return replace(panel, moves=tuple(move.button(names) for move in self._moves), sent=sent)

    def _follow_sent(self, session: Session) -> None:
        if self._reply_before is session.reply:
            return
        if self._reply_before and session.reply.error:
            # The reason is in the GM's words, and may name anyone.
            self._notice = "That could not be done. The GM can see why."
            self._passed.add(self._taking)
        self._reply_before, self._taking = None, ""
        self._sent = {sent: shown for sent in self._sent if (shown := sent.shown(session))}
        if self._mending not in self._sent:
            self._mending = None
        if self._correction and self._correction.sent not in self._sent:
            self._correction = None

    def _follow_question(self, session: Session, own: Combatant, names: Mapping[Id, str]) -> None:
        request, self.question = session.request, None
        if request and questions.is_for(request, own) and not session.asks_secretly:
            self.question = questions.worded(session, request, self.who, names)

    def _follow_offers(
        self, session: Session, own: Combatant, names: Mapping[Id, str]
    ) -> tuple[Button, ...]:
        old, step = self._occasion, session.save.header.step
        self._occasion = session.pending[-1] if session.pending else step
        if self._occasion not in (old, old if isinstance(old, int) else old.step):
            self._passed.clear()
        left = [pair for pair in offers_to(session, own, names) if pair[0].name not in self._passed]
        self.offers = [offer for offer, _ in left]
        return tuple(button for _, button in left)

    def _follow_turn(self, session: Session, seen: Fight[Any], own: Combatant) -> None:
        fight = session.fight
        is_up = self.who in (fight.active, seen.active)
        turn = (id(session.save), fight.number, fight.round) if is_up else None
        self._moves = tuple(moves_of(session.ruleset, seen, own)) if is_up else ()
        if turn != self._turn:
            self._turn, self._proposal, self._notice = turn, None, ""
        if proposal := self._proposal:
            # On a hidden turn the view holds still, and so an ended turn seems to be waiting yet.
            is_done = self._is_taken and (proposal.move != END_TURN or fight.active == self.who)
            if is_done or not proposal.is_among(self._moves):
                self._proposal = None

    # What the GM may take

    def wish(self, session: Session) -> Wish | None:
        """Return the mend or the move that they ask for, if the GM could take it now."""
        fight, correction = session.fight, self._correction
        name = fight[self.who].name
        if session.question:
            return None
        if correction:
            sent = correction.sent
            text = f"{name} asks for a mend: {correction.label}, not {sent.label}"
            return Wish(text, sent.mend_line(session, correction.line))
        if self._proposal and fight.active == self.who and not self._is_taken:
            words = self._proposal.words({who.id: who.name for who in fight})
            return Wish(f"{name} proposes: {words}", self._proposal.line(fight))
        return None

    def granted(self, session: Session) -> None:
        """Note that the GM has taken their wish, whose line is about to be submitted."""
        self._is_taken = self._is_taken or not self._correction
        self._correction, self._reply_before = None, session.reply

    def declined(self) -> None:
        self._withdraw()
        self._notice = "The GM did not take that."

    def _withdraw(self) -> None:
        if self._mending or self._correction:
            self._mending = self._correction = None
        else:
            self._proposal = None

    # Taps

    def tapped(self, session: Session, tap: Tap) -> str | None:
        """Return the line to submit, if the tap gives one. A tap on an older panel does nothing."""
        if tap.token != self._token:
            return None
        self._notice = ""
        if tap.do == "answer" and self.question:
            return self._answer(session, self.question, tap)
        if tap.do == "react" and tap.choice is not None and 0 <= tap.choice < len(self.offers):
            taken = self.offers[tap.choice]
            self._taking, self._reply_before = taken.name, session.reply
            return taken.line
        if tap.do == "pass" and self.offers:
            self._passed.update(one.name for one in self.offers)
            powers = listed([one.name for one in self.offers])
            self._tell_gm(f"{session.fight[self.who].name} passes on {powers}.")
        elif tap.do == "answer" and self._mending:
            self._correct(self._mending, tap)
        elif tap.do == "change" and tap.choice is not None and 0 <= tap.choice < len(self._sent):
            self._change(session, *list(self._sent.items())[tap.choice])
        elif tap.do == "propose" and not (self.question or self._proposal):
            self._propose(tap)
        elif tap.do == "withdraw":
            self._withdraw()
        return None

    def _answer(self, session: Session, question: PublicQuestion, tap: Tap) -> str | None:
        name, request = session.fight[self.who].name, session.request
        assert request
        line = questions.answer_line(request, self.who, question, tap)
        if line is not None:
            new = Sent(session, self.who, question, tap, line)
            kept = [pair for pair in self._sent.items() if pair[0].command is new.command]
            self._sent = dict([*kept, (new, None)][-_MOST_SENT:])
            self._mending, self._correction, self._reply_before = None, None, session.reply
            if isinstance(request, Choice) and request.is_offer and tap.choice:
                self._tell_gm(f"{name} passes on {request.options[0].word}.")
        return line

    def _change(self, session: Session, sent: Sent, shown: SentAnswer | None) -> None:
        if shown and shown.change == "retract":
            self._tell_gm(f"{session.fight[self.who].name} takes back {sent.label}.")
            session.take_back(sent.place)
        elif shown and shown.change == "mend" and not self.question:
            self._mending = sent

    def _correct(self, sent: Sent, tap: Tap) -> None:
        line = questions.answer_line(sent.request, self.who, sent.question, tap)
        if line not in (None, questions.ROLL_FOR_ME):
            self._mending = None
            if line and line != sent.line:
                self._correction = _Correction(sent, questions.label(sent.question, tap), line)

    def _propose(self, tap: Tap) -> None:
        if tap.choice is None or not 0 <= tap.choice < len(self._moves):
            return
        move, places = self._moves[tap.choice], dict.fromkeys(tap.picks)
        is_aimed = 0 < len(places) <= move.most and all(0 <= n < len(move.targets) for n in places)
        if is_aimed or not (move.targets or places):
            self._proposal = ProposedMove(self.who, move, tuple(move.targets[at] for at in places))
            self._is_taken = False
