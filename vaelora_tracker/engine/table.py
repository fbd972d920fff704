"""The rules' only way to dice, the GM and the log.

When an answer is missing, the table's source raises `Asked`. The session shows the question, then
runs the command again from the unchanged fight with one more answer, so no command is ever half
applied.
"""

from collections.abc import Callable, Collection
from random import Random
from typing import Any

from vaelora_tracker.engine import rolls
from vaelora_tracker.engine.chain import Chain, Hurt
from vaelora_tracker.engine.events import Event, Harm, Name, Thrown
from vaelora_tracker.engine.fight import Combatant, Id, Reaction
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.log import UNREAD, Log, name_of, spans_of
from vaelora_tracker.engine.moments import Audience
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Lazy, Part, Roll, Rolled, Throw
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import Given, Script
from vaelora_tracker.engine.text import listed

_UNATTENDED = Script()


class Table(Log):
    def __init__(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        dice: Callable[[int], Random],
        source: Script = _UNATTENDED,
        *,
        is_read: bool = True,
    ) -> None:
        """`dice` gives the generator for the nth roll, so that a re-run throws the same faces."""
        super().__init__(is_read=is_read)
        self.ruleset = ruleset
        self.library = library
        self.chain = Chain()
        self.audience = Audience(ruleset)
        self.actor: Id | None = None
        """Whoever the command is for, if anyone."""
        self.is_reading = False
        """A typed result or answer is being read, so a refusal is about that."""
        self.real_dice = "players"
        self.results: list[tuple[Roll | Throw, Given]] = []
        """Each roll so far and what it showed, for the step's record. So too the next five."""
        self.choices: list[tuple[Choice, str]] = []
        self.lots: list[int] = []
        self.plans: list[str] = []
        self.names: dict[str, tuple[Id, ...]] = {}
        self.called: list[Reaction] = []
        self._dice = dice
        self._source = source
        self.asks = source.asks
        """Someone is there to be asked, so it matters whether a roll can change anything."""

    def say_harm(
        self,
        *parts: Part,
        target: Combatant,
        amount: int,
        source: Combatant | None = None,
        types: Collection[str] = (),
        beyond: int = 0,
    ) -> None:
        """Log harm, count it for the fight's summary, and keep it for the listeners."""
        if amount > 0:
            by, frames = source.id if source else None, self.chain.frames
            is_own = frames and by in (None, frames[-1].owner)
            power = (frames[-1].owner, frames[-1].name) if is_own else None
            self.chain.hurts.append(Hurt(target.id, amount, by, types, power, beyond))
            self.chain.all_hurts.append(self.chain.hurts[-1])
        if not self.is_read:
            self.events.append(UNREAD)
            return
        harm = Harm(target=Name.of(target), amount=amount, source=name_of(source))
        self.events.append(Event(spans=spans_of(parts), tone="harm", harm=harm, secret=self.secret))

    def foresee(self, text: str | Lazy, *, warns: bool = True) -> None:
        """Put something in the preview alone. A function is called only for a preview."""
        self._source.foresee(text, warns=warns)

    def foresee_all(self, parts: Callable[[bool], list[str]]) -> None:
        """Give the whole preview, for a command whose first roll tells too little."""
        self._source.foresee_all(parts)

    def named(self, word: str, find: Callable[[], tuple[Id, ...]]) -> tuple[Id, ...]:
        """Whom a typed word means. A step that is played again means those that it meant then."""
        found = self.names[word] = self._source.named(word, find)
        return found

    def plan(self, propose: Lazy) -> str:
        """A line that the app chooses for someone, or "". Played again, it is the same line."""
        self.plans.append(self._source.plan(len(self.plans), propose))
        return self.plans[-1]

    def lot(self) -> int:
        """A number that breaks ties, drawn without a roll."""
        place = len(self.lots)
        self.lots.append(self._source.lot(place) or self._dice(-1 - place).randrange(1, 1_000_000))
        return self.lots[-1]

    def roll(self, request: Roll) -> Rolled:
        expr, place = request.expr.checked(), len(self.results)
        real = not request.by_app and (self._is_real(request.who) or not request.known)
        idle = not request.matters or (request.known and not (expr.size or request.joined))
        self.is_reading = True
        given = self._source.result(request, place, real=real, idle=idle)
        settled = rolls.settle(request, given, self._dice(place))
        self.is_reading = False
        typed, asks = given.typed, self.asks
        if self.is_read:
            given, unasked = rolls.as_given(request, given, settled), real and idle and asks
            thrown = rolls.for_log(request, settled, typed=typed, unasked=unasked and not typed)
            self._log(request, thrown)
        else:
            self.events.append(UNREAD)
        self.results.append((request, given))
        if settled.warning:
            self.warn(settled.warning)
        return rolls.for_rules(request, settled, typed=typed, place=place, asked=asks)

    def is_called(self, reaction: Reaction) -> Reaction | None:
        """Offer a reaction here, without stopping. It comes back if the GM has since called it."""
        chain = self.chain
        chain.occasions.append(reaction)
        reaction = replace(reaction, nth=chain.occasions.count(reaction) - 1, is_secret=self.secret)
        if called := self._source.called(reaction):
            self.called.append(called)
        else:
            chain.reactions.append(reaction)
        return called

    def pass_over(self, *, of: int) -> None:
        """A roll is not made. If this many results were typed ahead, the next was meant for it."""
        self._source.pass_over(len(self.results), of)

    def throw(self, request: Throw) -> str:
        place = len(self.results)
        real = not request.by_app and any(map(self._is_real, (request.who, request.against)))
        self.is_reading = True
        given = self._source.result(request, place, real=real, idle=False)
        outcome = request.read(given.text) if given.text else request.throw(self._dice(place))
        self.is_reading = False
        self.results.append((request, Given(outcome, given.typed)))
        who = name_of(request.who)
        self._log(
            request, Thrown(who=who, kind=request.kind, outcome=outcome, working=request.working)
        )
        return outcome

    def ask(self, choice: Choice) -> str:
        """The word of the option that the GM takes. A lone option is taken unasked."""
        if real := [who for who in choice.rollers if self._is_real(who)]:
            choice = replace(choice, rollers=real)
        self.is_reading = True
        word = self._source.choose(choice)
        self.is_reading = False
        if not (choice.is_silent and word == choice.default):
            self.choices.append((choice, word))
        return word

    def ask_or(self, unasked: str, choice: Callable[[], Choice | None]) -> str:
        """As `ask`, for a choice that costs something to put, or may not be worth putting.

        With nobody to ask, or without a choice, the answer is `unasked`.
        """
        made = choice() if self.asks else None
        return self.ask(made) if made else unasked

    def keep_out_of_history(self, since: int = 0) -> None:
        """The choices from this one on become no words of the recalled line."""
        for place, (choice, word) in enumerate(self.choices[since:], since):
            if isinstance(choice.fills, str):
                self.choices[place] = replace(choice, fills="nothing"), word

    def close(self) -> None:
        """Warn of results that no roll took."""
        unused = self._source.unused(len(self.results))
        if left := unused and [text for text in unused if text != "-"]:
            self.warn(f"No roll took the result {listed([f'`{text}`' for text in left])}.")

    def _is_real(self, who: Combatant | None) -> bool:
        if self.real_dice == "players":
            return who is not None and who.side == "pc"
        return self.real_dice == "table"

    def _log(self, request: Roll | Throw, thrown: Thrown) -> None:
        self.events.append(Event(spans=spans_of(request.says), roll=thrown, secret=self.secret))
