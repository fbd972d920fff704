"""The pipeline of a check, a save or an opposed test: roll, react, judge, and fail or pass."""

from abc import abstractmethod
from collections.abc import Collection

from vaelora_tracker.engine.fight import SCENE, C, Fight, Id
from vaelora_tracker.engine.harm import announce_with
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.stakes import Decision, Stake
from vaelora_tracker.engine.table import Table
from vaelora_tracker.kit.contest import Contest


class Check(Contest[C]):
    """One check. A system supplies its dice and how they are read."""

    is_open = False
    """It has no difficulty, and the GM judges the result."""

    def __init__(
        self,
        tester: Id,
        words: Collection[str],
        *,
        opponent: Id | None = None,
        is_asked_for: bool = True,
    ) -> None:
        """`words` holds `check` or `save`, and what is tested. `opponent` opposes or causes it.

        One that the rules call for by themselves is not `is_asked_for`, and no `pass:` or `fail:`
        looks at it.
        """
        super().__init__(tester)
        self.words, self.opponent, self.is_asked_for = words, opponent, is_asked_for

    @abstractmethod
    def roll(self, fight: Fight[C], table: Table) -> Fight[C]:
        """Make its rolls with `throw`, and use up what modified them. A retest calls it again."""

    @abstractmethod
    def judge(self, fight: Fight[C]) -> Decision:
        """How the latest rolls come out as they stand. It changes and logs nothing."""

    def tell(self, fight: Fight[C], table: Table, decision: Decision) -> Fight[C]:
        """Log how the rolls came out, and do what the dice themselves bring about."""
        return fight

    def opposing_words(self) -> Collection[str] | None:
        """For an opposed test, the `words` of the opponent's, which fails if this one passes."""
        return None


def resolve(fight: Fight[C], table: Table, check: Check[C]) -> tuple[Fight[C], Decision]:
    """Make a check. The caller draws its consequences from the decision."""
    frame = table.chain.frame if check.is_asked_for else None
    who, opponent = check.tester, check.opponent
    if frame:
        check.words = (*check.words, *frame.words)
        opponent = frame.owner if opponent is None else opponent
    tried: set[tuple[Id, str]] = set()
    verdict = "retest"
    while verdict == "retest":
        fight = check.roll(fight, table)
        fight = check.offer_rerolls(fight, table, check.judge, opponent, is_open=check.is_open)
        decision = check.judge(fight)
        fight = check.tell(fight, table, decision)
        decision, verdict = decision._replace(values=check.values(who)), ""
        if not decision.won:
            fight, verdict = fail(fight, table, who, check.words, opponent, tried, decision)
        elif opponent is not None and (words := check.opposing_words()) is not None:
            fight, verdict = fail(fight, table, opponent, words, who, tried, decision)
    if verdict:
        decision = Decision(not decision.won, values=decision.values)
    if frame:
        frame.decisions.setdefault("check", {})[who] = decision._replace(words=check.words)
    return announce(fight, table, Moment("after test", who)), decision


def fail(
    fight: Fight[C],
    table: Table,
    who: Id,
    words: Collection[str],
    opponent: Id | None,
    tried: set[tuple[Id, str]],
    decision: Decision,
) -> tuple[Fight[C], str]:
    """Announce a failed test. Return `succeed` or `retest` if a power has made that of it.

    `tried` holds the powers that have had their go, or a free retest would repeat until it won.
    """
    others = () if opponent is None or opponent in (who, SCENE) else (opponent,)
    values = {**decision.values, "margin": decision.margin}
    stake = Stake(tester=who, tried=tried)
    fight = announce_with(fight, table, Moment("fails", who, others, words, values=values), stake)
    return fight, stake.verdict


def modifier_keys(table: Table) -> tuple[str, ...]:
    """What modifies a check in a system without saves, where a test to end a status is one too."""
    frame = table.chain.frame
    return ("check", "save") if frame and frame.is_repeat else ("check",)
