"""A test that dice decide. Attacks and checks share this much: the rolls, and reactions to them."""

from abc import ABC
from collections.abc import Callable, Collection, Mapping
from typing import Any, Generic

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.engine.fight import SCENE, C, Fight, Id
from vaelora_tracker.engine.harm import announce_with
from vaelora_tracker.engine.moments import Moment, is_heard
from vaelora_tracker.engine.requests import Roll, Rolled, Throw
from vaelora_tracker.engine.stakes import Decision, OpenRoll, Stake
from vaelora_tracker.engine.table import Table

_UNADJUSTED = Rolled(0, 0, None, False, frozenset(), 0)


class Contest(ABC, Generic[C]):
    """One test in progress. A system's subclass keeps its rolls, and reads them when asked."""

    margin_counts = False
    """Losing by less is better, as where the margin is the harm."""

    def __init__(self, tester: Id) -> None:
        self.tester = tester
        self.rolls: list[OpenRoll] = []
        """Those thrown so far, in order."""
        self._answered = 0

    def throw(
        self,
        fight: Fight[C],
        table: Table,
        request: Roll | Throw,
        words: Collection[str],
        *,
        is_low_good: bool = False,
        dice_for: Callable[[Fight[Any]], Expr] | None = None,
    ) -> tuple[Fight[C], OpenRoll]:
        """Make one of the contest's rolls. Read it only in `judge`, as reactions may change it."""
        if isinstance(request, Roll):
            roll = OpenRoll(request=request, rolled=table.roll(request))
        else:
            roll = OpenRoll(request=request, rolled=_UNADJUSTED, outcome=table.throw(request))
        roll.words, roll.is_low_good, roll.dice_for = words, is_low_good, dice_for
        self.rolls.append(roll)
        if is_heard(fight, table, "rolls"):
            fight = self._announce(fight, table, roll, Stake(tester=self.tester, roll=roll), None)
        return fight, roll

    def values(self, who: Id) -> Mapping[str, int]:
        """What a power may read of someone's roll: `successes`, and each set-off mark's face."""
        for roll in reversed(self.rolls):
            request = roll.request
            if isinstance(request, Roll) and request.who and request.who.id == who:
                return {"successes": roll.value} if request.expr.is_pool else {}
        return {}

    def offer_rerolls(
        self,
        fight: Fight[C],
        table: Table,
        judge: Callable[[Fight[C]], Decision],
        opponent: Id | None,
        *,
        is_open: bool = False,
    ) -> Fight[C]:
        """Announce the latest rolls again, now that it can be told whether a change would help."""
        rolls, self._answered = self.rolls[self._answered :], len(self.rolls)
        for roll in rolls if is_heard(fight, table, "rolls") else ():
            stake = Stake(
                tester=self.tester,
                opponent=opponent,
                judge=judge,
                margin_counts=self.margin_counts,
                is_open=is_open,
                roll=roll,
            )
            fight = self._announce(fight, table, roll, stake, opponent)
        return fight

    def _announce(
        self, fight: Fight[C], table: Table, roll: OpenRoll, stake: Stake, opponent: Id | None
    ) -> Fight[C]:
        request = roll.request
        rollers = (request.who, request.against) if isinstance(request, Throw) else (request.who,)
        for who in [one.id for one in rollers if one and one.id != SCENE]:
            if isinstance(request, Throw):
                # One throw is both sides', and its adjustments count for the tester.
                roll.is_low_good = who != self.tester
            other = opponent if who == self.tester else self.tester
            others = () if other is None or other == who else (other,)
            values = {"successes": roll.value}
            moment = Moment("rolls", who, others, roll.words, values=values)
            fight = announce_with(fight, table, moment, stake)
        return fight
