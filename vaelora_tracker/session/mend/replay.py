"""Answers a table from a step's record, and passes on only what is new."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from vaelora_tracker.engine.fight import Id, Reaction
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Lazy, Roll, Throw, words_of
from vaelora_tracker.engine.sources import NOTHING, Asked, Given, Script
from vaelora_tracker.errors import Illegal, Refusal, Unknown
from vaelora_tracker.session.mend.matching import Matcher
from vaelora_tracker.session.mend.refitting import Refitted, refit
from vaelora_tracker.storage.saves.step_record import RecordedChoice, RecordedRoll, StepRecord

GONE: Id = 0
"""Stands in a record for someone who is no longer in the fight."""


def renumbered(record: StepRecord, ids: Mapping[Id, Id]) -> StepRecord:
    """Returns the record with new ids, which shift when an `add` is dropped or changed."""

    def now(who: Id) -> Id:
        return who if who < 0 else ids.get(who, GONE)

    def optional(who: Id | None) -> Id | None:
        return None if who is None else now(who)

    return replace(
        record,
        actor=optional(record.actor),
        names={word: tuple(map(now, meant)) for word, meant in record.names.items()},
        results=tuple(
            replace(one, who=optional(one.who), about=tuple(map(now, one.about)))
            for one in record.results
        ),
        choices=tuple(
            replace(one, who=optional(one.who), target=optional(one.target))
            for one in record.choices
        ),
        called=tuple(
            replace(one, owner=now(one.owner), about=now(one.about), other=optional(one.other))
            for one in record.called
        ),
    )


class Replay(Script):
    def __init__(
        self,
        record: StepRecord,
        fresh: Script,
        dice: Random | None,
        results: Sequence[str] = (),
        *,
        named_now: Callable[[str], tuple[Id, ...]] | None = None,
        reaction: Reaction | None = None,
    ) -> None:
        """`fresh` answers what the record cannot. Without `dice`, a new die stops the step.

        `results` overrule the record's. `named_now` is given for a new command in the step's
        place, and reads a name as the fight has it today. `reaction` has just been called, and
        from its point on the app chooses its lines afresh.
        """
        super().__init__(results)
        self.asks = record.asked or (named_now is not None and fresh.asks)
        self.notes: list[str] = []
        self.doubts: list[str] = []
        self._record, self._fresh, self._dice, self._named_now = record, fresh, dice, named_now
        self._reaction = reaction
        self.has_reacted = False
        self._matcher = Matcher(record.results)
        self._choices = list(record.choices)
        self._kept: dict[int, int] = {}
        """For each roll that kept its result, the place that the result had."""

    def result(self, request: Roll | Throw, place: int, *, real: bool, idle: bool) -> Given:
        new, is_replaced = RecordedRoll.of(request, NOTHING), self._named_now is not None
        any_roller = is_replaced and not (real and self._fresh.asks)
        found = self._matcher.take(
            new, any_target=is_replaced or self.has_reacted, any_roller=any_roller
        )
        old = None if found is None else self._record.results[found]
        given = super().result(request, place, real=real, idle=idle)
        if not given.text and old and (kept := self._keep(old, new, request)):
            assert found is not None
            given, self._kept[place] = kept, found
        elif not given.text:
            given = self._fresh.next_result(request, real=real, idle=idle)
        if not isinstance(request, Roll):
            return given
        extra = {name: text for name, text in (old.extra if old else {}).items() if text}
        if old and place in self._kept:
            extra |= self._newly_joined(request, old, real=real, idle=idle)
        is_new = any(name not in extra for name, _ in request.extra)
        if is_new and self._dice is None and given.text[:1].lower() != "t":
            raise Asked(request)
        return given._replace(extra=extra)

    def _newly_joined(
        self, request: Roll, old: RecordedRoll, *, real: bool, idle: bool
    ) -> dict[str, str]:
        """Throws by themselves the dice that a reaction has added to a roll already made."""
        return {
            name: self._fresh.next_result(alone, real=real, idle=idle).text or "-"
            for name, dice in request.joined
            if name not in old.extra
            for says in [(request.who or "", f": {name}")]
            for alone in [Roll(who=request.who, kind=request.kind, says=says, expr=dice)]
        }

    def _keep(self, old: RecordedRoll, new: RecordedRoll, request: Roll | Throw) -> Given | None:
        def throw_die(sides: int) -> int:
            if self._dice is None:
                raise Asked(request)
            return self._dice.randint(1, sides)

        if not old.text:
            return NOTHING if old.dice == new.dice else None
        if isinstance(request, Throw):
            return None if old.dice else Given(old.text, old.typed)
        what = f"{words_of(request.says)}: `{old.text}` was for {old.dice}"
        if within := {name for name, text in old.extra.items() if not text}:
            # The result holds dice that a power added, so it stands only for the very same roll.
            is_same = (old.dice, old.modifier) == (new.dice, new.modifier)
            fitted = (
                Refitted(old.text) if is_same and within <= dict(request.joined).keys() else None
            )
        else:
            fitted = refit(old, new, request, throw_die) if old.dice else None
        if fitted is None:
            self.doubts.append(f"{what}, and cannot be kept for {new.dice}.")
            return None
        if fitted.is_stale:
            told = self.notes if request.expr.is_pool else self.doubts
            told.append(f"{what}, and is kept for {new.dice}.")
        return Given(fitted.text, old.typed, old.rerolled)

    def choose(self, choice: Choice) -> str:
        for old in self._choices:
            if word := self._word_for(old, choice):
                self._choices.remove(old)
                return word
        is_of_targets = all(option.who for option in choice.options)
        if (
            is_of_targets
            and not (self._named_now or self.has_reacted)
            and any(one.target is not None for one in self._choices)
        ):
            raise Illegal("its target is no longer one")
        return self._fresh.choose(choice)

    def _word_for(self, old: RecordedChoice, choice: Choice) -> str:
        place = self._kept.get(choice.fills, -1) if isinstance(choice.fills, int) else None
        if (old.who, old.result) != (choice.who and choice.who.id, place):
            return ""
        if choice.may_stand and old.word.rstrip("!") in [one.word for one in choice.options]:
            return old.word
        if choice.many:
            words = {option.word for option in choice.options}
            return " ".join(word for word in old.word.split() if word in words)
        for option in choice.options:
            if option.who.id == old.target if option.who else option.word == old.word:
                return option.word
        return ""

    def lot(self, place: int) -> int | None:
        return self._record.lots[place] if place < len(self._record.lots) else None

    def plan(self, place: int, propose: Lazy) -> str:
        recorded = self._record.plans[place] if place < len(self._record.plans) else ""
        if not (self._named_now or self._reaction):
            return recorded
        # Proposing also keeps count of what the turn has used, for the lines that come afresh.
        proposed = propose()
        return proposed if self._named_now or self.has_reacted else recorded

    def called(self, reaction: Reaction) -> Reaction | None:
        for one in (*self._record.called, *filter(None, [self._reaction])):
            if replace(one, words="") == reaction:
                self.has_reacted |= one is self._reaction
                return one
        return None

    def named(self, word: str, find: Callable[[], tuple[Id, ...]]) -> tuple[Id, ...]:
        if self._named_now:
            try:
                return find()
            except Refusal:
                if found := self._named_now(word):
                    return found
                raise
        meant = self._record.names.get(word)
        if meant is None:
            return find()
        left = tuple(who for who in meant if who != GONE)
        if meant and not left:
            raise Unknown(f"`{word}` is not in the fight")
        if left != meant:
            self.doubts.append(f"Some of `{word}` are no longer in the fight.")
        return left
