"""An attack and the defences that meet it (rules 16 to 18).

`attacks.py` has the attack that rolls a pool, and `simple_attacks.py` that of a simple enemy.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct

from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.stakes import Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.kit import attack
from vaelora_tracker.systems.vaelora import defences, pools, simple_enemies
from vaelora_tracker.systems.vaelora.defences import Guard, Threat
from vaelora_tracker.systems.vaelora.hits import CounterBlow, Striking, marks_that_matter
from vaelora_tracker.systems.vaelora.hooks import run_traits
from vaelora_tracker.systems.vaelora.marks import PERSISTENT, Mark
from vaelora_tracker.systems.vaelora.odds import needs
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.rolls import PoolResult
from vaelora_tracker.systems.vaelora.sheet import (
    Defence,
    Fight,
    Simple,
    character,
)
from vaelora_tracker.systems.vaelora.strikes import Strike, usual_strike

_VERBS = {"dodge": "dodges", "block": "blocks", "counter": "counters", "soak": "soaks"}


class Blocked(Struct):
    """The hook after a block, run for the blocker's traits."""

    fight: Fight
    table: Table
    who: Id
    target: Id
    """The attacker."""
    result: PoolResult
    is_won: bool


class Exchange(Striking):
    """A strike, and each target's defence against it."""

    is_all_or_nothing = False
    """A defence that falls short does no good."""

    def __init__(
        self, attacker: Id, targets: Sequence[Id], strike: Strike, named: str = ""
    ) -> None:
        """`named` is the defence that the command gives for the targets."""
        super().__init__(attacker, targets, strike)
        self.named = named
        self.guards: dict[Id, Guard] = {}
        self.defended: dict[Id, list[PoolResult]] = {}

    @abstractmethod
    def score(self, target: Id) -> int:
        """The successes that the target must meet."""

    @abstractmethod
    def threat(self, fight: Fight, target: Id) -> Threat: ...

    def words(self, fight: Fight, target: Id) -> Collection[str]:
        words = self.strike.words + self.said
        return (*words, self.guards[target].defence) if target in self.guards else words

    def raise_guard(self, fight: Fight, table: Table, target: Id) -> Fight:
        """Have a character choose their defence and pay for it, once."""
        if target in self.guards or isinstance(fight[target], Simple):
            return fight
        named = self.named if target in self.targets else ""
        fight, guard = defences.choose(fight, table, target, named, self.threat(fight, target))
        self.guards[target] = guard
        return defences.pay(fight, table, target, guard)

    def defend(self, fight: Fight, table: Table, target: Id) -> Fight:
        fight = self.raise_guard(fight, table, target)
        if guard := self.guards.get(target):
            self.defended[target] = []
            fight = self._roll_defence(fight, table, target, guard.defence, guard.pool)
        return self._soak_the_rest(fight, table, target)

    def _soak_the_rest(self, fight: Fight, table: Table, target: Id) -> Fight:
        """Under `armor=also`, roll the soak once something has got past the active defence."""
        guard = self.guards.get(target)
        if guard and guard.soak and len(self.defended[target]) == 1 and self._left(target) > 0:
            return self._roll_defence(fight, table, target, "soak", guard.soak)
        return fight

    def _left(self, target: Id) -> int:
        """The successes that the defence has not met; below 0 if an active one has more."""
        first, *soaks = [result.successes for result in self.defended.get(target, ())] or [0]
        left = self.score(target) - first
        return max(left - sum(soaks), 0) if soaks and left > 0 else left

    def _roll_defence(
        self, fight: Fight, table: Table, target: Id, defence: Defence, pool: Pool
    ) -> Fight:
        who, faced = character(fight, target), self._left(target)
        words = pools.defence_words(who, defence, self.strike)
        is_last = defence == "soak" or not self.guards[target].soak
        could_help = pool.can_reach(faced if self.is_all_or_nothing and is_last else 1)
        sparing = f"`set {who.tag} soak=0` if they have no armour"
        fight, result = self.roll_pool(
            fight,
            table,
            target,
            pool,
            defence,
            (who, f" {_VERBS[defence]} against {faced}"),
            words,
            matters=could_help and (faced > 0 or defence == "counter"),
            reminders=lambda: [sparing] if defence == "soak" and not pool.known else [],
            dice_for=lambda now: pools.defending(pool, character(now, target), defence, words).expr,
            odds=lambda: needs(pool, faced, "to stop it"),
            public=self.stakes(fight, target, faced),
        )
        self.defended[target].append(result)
        return fight

    def stakes(self, fight: Fight, target: Id, faced: int) -> str:
        """What a defender's player is told that they face."""
        successes = counted(faced, "success", "successes")
        if not self.can_harm:
            return f"You face {successes}, and are held if you have fewer"
        return f"You face {successes}: each that you do not meet is an Injury"

    def judge(self, fight: Fight, target: Id) -> Decision:
        left = self._left(target)
        return Decision(left > 0, abs(left), goal=self.score(target) - left)

    def offer_rerolls(
        self,
        fight: Fight,
        table: Table,
        judge: Callable[[Fight], Decision],
        opponent: Id | None,
        *,
        is_open: bool = False,
    ) -> Fight:
        """Once the rolls stand, also ask about the marked dice that matter."""
        assert opponent is not None
        fight = super().offer_rerolls(fight, table, judge, opponent)
        fight, decision = self._soak_the_rest(fight, table, opponent), judge(fight)
        if (result := self.result) and result.roll.rolled.faces is None:
            wanted = marks_that_matter(fight, result, self.strike, opponent, decision)
            for later in (
                self.targets[self.targets.index(opponent) + 1 :] if opponent in self.targets else ()
            ):
                wanted += marks_that_matter(
                    fight, result, self.strike, later, self.judge(fight, later)
                )
            result.ask(table, wanted)
        for result in self.defended.get(opponent, ()):
            if result.roll.rolled.faces is None:
                result.ask(table, self._wanted_of_defence(fight, opponent, result))
        return fight

    def _wanted_of_defence(self, fight: Fight, target: Id, result: PoolResult) -> list[Mark]:
        left, who = self._left(target), character(fight, target)
        if result.roll.request.kind == "counter" and self.attacker != SCENE:
            countered = Decision(left < 0, abs(left))
            return marks_that_matter(fight, result, usual_strike(who), self.attacker, countered)
        return [*result.wanted(is_hit=left > 0), *([PERSISTENT] if result.pool.keeps else [])]

    def tell(self, fight: Fight, table: Table, target: Id, decision: Decision) -> Fight:
        attacker, guard = self.attacker, self.guards.get(target)
        if self.result:
            table.judge(attacker, self.result.roll.request.kind, decision.won, fight[target])
        if guard is None:
            return fight
        result, *soaks = self.defended[target]
        beaten_by = result.successes - self.score(target)
        table.judge(target, guard.defence, beaten_by >= 0, fight[attacker])
        if soaks:
            table.judge(target, "soak", not decision.won, fight[attacker])
        if guard.defence == "block":
            is_won = beaten_by >= 0 and attacker != SCENE
            hook = Blocked(fight, table, target, attacker, result, is_won)
            fight = run_traits(hook, fight[target].all_traits).fight
        if guard.defence == "counter" and beaten_by > 0 and attacker != SCENE:
            return attack.meet(fight, table, CounterBlow(fight, self, result, beaten_by), attacker)
        if not decision.won:
            table.say(fight[target], " is unharmed", tone="good")
            fight = self.break_armour(fight, table, target)
        return fight

    def finish(self, fight: Fight, table: Table) -> Fight:
        return simple_enemies.settle(self.apply_marks(fight, table), table)
