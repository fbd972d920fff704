"""Checks and attacks: one roll against a number, or two rolls against each other."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.budget import spend
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.engine import costs
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Part, total
from vaelora_tracker.engine.stakes import Blow, Decision, OpenRoll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.kit.attack import Attack
from vaelora_tracker.kit.check import Check
from vaelora_tracker.kit.damage import roll_damage
from vaelora_tracker.kit.game import formulas, rolls, tracks
from vaelora_tracker.kit.game.figure import Fight, Figure
from vaelora_tracker.kit.game.rolls import GradedRoll, KeyRoll, Shown
from vaelora_tracker.kit.game.rules import HIT_NAMES
from vaelora_tracker.kit.game.strikes import Strike
from vaelora_tracker.powers import modifiers

_RARE_PAIR = 1e-5
"""Opposed odds leave out a pair of results that is rarer than this: two long explosions."""


class Pass(NamedTuple):
    """One way in which a roll may pass."""

    value: int
    margin: int
    chance: float


class Test(NamedTuple):
    """A roll, and all that it is measured against."""

    own: KeyRoll
    dc: int | None = None
    harder: int = 0
    """What the target's `defence=` adds, where they roll nothing."""
    grade: str = ""
    """The least grade that passes."""
    other: KeyRoll | None = None

    @property
    def goal(self) -> int | None:
        return self.own.goal_against(self.dc, self.harder)

    def alone(self, shown: Shown, goal: int | None) -> GradedRoll:
        result = self.own.read(shown, goal)
        is_graded = not self.grade or {self.grade, "critical"} & set(result.outcomes)
        return result._replace(passed=result.passed and bool(is_graded))

    def _answer(self, theirs: Shown) -> GradedRoll:
        assert self.other is not None
        return self.other.read(theirs, self.other.goal_against(None))

    def result(self, shown: Shown, theirs: Shown | None = None) -> GradedRoll:
        """Read the roll. Against another, it must do better, and a tie goes to the other."""
        if self.other is None or theirs is None:
            return self.alone(shown, self.goal)
        answer = self._answer(theirs)
        if self.own.under or self.other.under:
            own = self.alone(shown, self.goal)
            wins = own.passed and _rank(own) > _rank(answer)
            return own._replace(passed=wins, outcomes=own.outcomes if wins == own.passed else ())
        if "fumble" in answer.outcomes:
            return self.alone(shown, self.goal)
        own = self.alone(shown, max(theirs.value, theirs.value if self.goal is None else self.goal))
        is_tie = shown.value == theirs.value and "critical" not in own.outcomes
        return (
            GradedRoll(False, 0)
            if own.passed and (is_tie or "critical" in answer.outcomes)
            else own
        )

    def passes(self) -> list[Pass]:
        """Return each way in which the roll may pass, with its chance."""
        own, other = self.own.spread(), self.other
        if other is None:
            found = [(shown, self.result(shown), p) for shown, p in own]
        elif self.own.under or other.under:
            ranks = [(_rank(self._answer(theirs)), q) for theirs, q in other.spread()]
            spend(len(own) * len(ranks))
            found = []
            for shown, p in own:
                rank = _rank(result := self.alone(shown, self.goal))
                found.append((shown, result, p * sum(q for theirs, q in ranks if rank > theirs)))
        else:
            answers = other.spread()
            spend(len(own) * len(answers))
            pairs = [(*one, *two) for one in own for two in answers if one[1] * two[1] > _RARE_PAIR]
            spend(self.own.reading_steps * len(pairs))
            found = [(shown, self.result(shown, theirs), p * q) for shown, p, theirs, q in pairs]
        return [
            Pass(shown.value, abs(result.lead), p) for shown, result, p in found if result.passed
        ]

    def aim(self, verb: str, passes: Sequence[Pass] | None = None) -> str:
        """Word the chance of passing."""
        if self.other is None and self.goal is None:
            return f"{sum(shown.value * p for shown, p in self.own.spread()):.1f} on average"
        passes = self.passes() if passes is None else passes
        chance = odds.percent(min(sum(one.chance for one in passes), 1))
        if self.other:
            return f"against {self.other.key} {self.other.expr}: {chance} to {verb}"
        assert self.goal is not None
        grade = f", {self.grade}" if self.grade else ""
        reach = "roll" if self.own.under else "get" if self.own.expr.is_pool else "reach"
        return f"{chance} to {reach} {self.own.needs(self.goal)}{grade}"

    def verdict(self, words: tuple[str, str], shown: Shown, theirs: Shown | None) -> str:
        result = self.result(shown, theirs)
        against = "no difficulty" if self.goal is None else self.own.needs(self.goal)
        against = str(theirs.value) if theirs else against
        verdict = words[result.passed] + (f" ({result.outcomes[-1]})" if result.outcomes else "")
        if theirs and self.other and self.other.under:
            answer = self._answer(theirs)
            how = "a pass" if answer.passed else "a failure"
            how += f" ({answer.outcomes[-1]})" if answer.outcomes else ""
            return f"{verdict}: {shown.value} of {self.goal}, against {how}"
        needed = f", and it had to be {self.grade}" if self.grade and not result.passed else ""
        return f"{verdict}: {shown.value} against {against}{needed}"


def _rank(result: GradedRoll) -> tuple[bool, bool, int, int]:
    return result.passed, "critical" in result.outcomes, len(result.outcomes), result.lead


def _values(test: Test, shown: Shown, result: GradedRoll) -> dict[str, int]:
    values = dict.fromkeys(result.outcomes, 1)
    return {**values, "successes": shown.value} if test.own.expr.is_pool else values


class KeyCheck(Check[Figure]):
    """A `check` or a `save` of one key, alone or against someone else's."""

    def __init__(
        self, who: Id, kind: str, strike: Strike, dc: int | None, opponent: Id | None
    ) -> None:
        """`strike` holds what is rolled, as it does for an attack."""
        super().__init__(who, (kind, strike.key), opponent=opponent)
        self.kind, self.strike, self.dc = kind, strike, dc
        self.theirs: OpenRoll | None = None

    def roll(self, fight: Fight, table: Table) -> Fight:
        who, kind, strike = fight[self.tester], self.kind, self.strike
        changes = modifiers.of(fight, who, kind, self.words)
        own = rolls.key_roll(fight, who, strike.key, changes, strike.edge, strike.modifier)
        other, their_words = None, ("check", strike.vs)
        if self.opponent is not None:
            changes = modifiers.of(fight, fight[self.opponent], "check", their_words)
            other = rolls.key_roll(fight, fight[self.opponent], strike.vs, changes)
        self.test = Test(own, self.dc, 0, strike.grade, other)
        self.is_open = other is None and self.test.goal is None
        says = (who, f": {own.key} {kind}" if own.key else f": {kind}")
        request = own.request(kind, says, partial(self.test.aim, "win"))
        fight, self.own = self.throw(fight, table, request, self.words, is_low_good=own.under)
        fight = modifiers.use_up(fight, table, who.id, rolls.used_keys(kind, own.key), self.words)
        if other:
            request = other.request("check", (other.who, f" opposes with {other.key}"), str)
            fight, self.theirs = self.throw(
                fight, table, request, their_words, is_low_good=other.under
            )
            used = rolls.used_keys("check", other.key)
            fight = modifiers.use_up(fight, table, other.who.id, used, their_words)
        return fight

    def _shown(self) -> tuple[Shown, Shown | None]:
        return Shown.of(self.own), Shown.of(self.theirs) if self.theirs else None

    def judge(self, fight: Fight) -> Decision:
        result = self.test.result(*self._shown())
        return Decision(result.passed, 0 if self.is_open else abs(result.lead), goal=self.test.goal)

    def values(self, who: Id) -> Mapping[str, int]:
        if who != self.tester:
            return super().values(who)
        return _values(self.test, Shown.of(self.own), self.test.result(*self._shown()))

    def tell(self, fight: Fight, table: Table, decision: Decision) -> Fight:
        outcomes = self.test.result(*self._shown()).outcomes
        self.words = (*self.words, *outcomes)
        if not self.is_open:
            table.say(self.test.verdict(("Failure", "Success"), *self._shown()))
            table.judge(self.tester, self.kind, decision.won)
        elif outcomes:
            table.say(f"A {outcomes[-1]}")
        return fight

    def opposing_words(self) -> Collection[str] | None:
        return ("check", self.strike.vs) if self.theirs else None


class KeyAttack(Attack[Figure]):
    """One of the game's attacks. `keys` stand in for the attacker's own, for this attack alone."""

    def __init__(
        self, attacker: Id, target: Id, name: str, strike: Strike, keys: Mapping[str, str]
    ) -> None:
        super().__init__(attacker, [target])
        self.name, self.strike, self.keys = name, strike, keys
        self.is_melee = strike.reach == "melee"
        self.attack_keys = rolls.used_keys("attack", strike.key)
        read = [name.removeprefix("target ") for name in formulas.names_in(strike.dc)]
        self.defence_keys = ("against", "defence", *read)
        if strike.vs:
            self.defence_keys += (*rolls.used_keys("defence", strike.vs),)
        self.answers: dict[Id, tuple[KeyRoll, OpenRoll]] = {}
        self._judged: tuple[Test, Id] | None = None

    @property
    def result(self) -> GradedRoll:
        """How the rolls now stand in the test that was last judged."""
        if self._judged is None:
            return GradedRoll(False, 0)
        test, target = self._judged
        return test.result(Shown.of(self.own), self._theirs(target))

    def _theirs(self, target: Id) -> Shown | None:
        return Shown.of(self.answers[target][1]) if target in self.answers else None

    def words(self, fight: Fight, target: Id) -> Collection[str]:
        strike = self.strike
        return (strike.reach, strike.key, strike.vs, strike.type, self.name, *self.result.outcomes)

    def _attacker(self, fight: Fight) -> Figure:
        who = fight[self.attacker]
        return replace(who, keys={**who.keys, **self.keys}) if self.keys else who

    def _lookup(self, fight: Fight, target: Id, named: Mapping[str, int], name: str) -> str:
        if name.startswith("target "):
            return fight[target].value(name.removeprefix("target "))
        return str(named[name]) if name in named else self._attacker(fight).value(name)

    def _defence(self, fight: Fight, target: Id) -> KeyRoll:
        changes = modifiers.of(fight, fight[target], "defence", self.words(fight, target))
        return rolls.key_roll(fight, fight[target], self.strike.vs, changes)

    def _test(self, fight: Fight, target: Id, other: KeyRoll | None) -> Test:
        strike, harder = self.strike, 0
        lookup = partial(self._lookup, fight, target, {})
        dc = formulas.number(strike.dc, lookup) if strike.dc else None
        if other is None:
            words = self.words(fight, target)
            harder = total(modifiers.of(fight, fight[target], "defence", words).terms)
        return Test(self.dice, dc, harder, strike.grade, other)

    def _is_opposed(self, fight: Fight, target: Id) -> bool:
        return bool(self.strike.vs) and not (fight[target].is_down or fight[target].surprised)

    def pay(self, fight: Fight, table: Table) -> Fight:
        if fight[self.attacker].is_down and not table.chain.frames:
            table.warn(f"{fight[self.attacker].name} is down, and cannot act.")
        return costs.spend(fight, table, self.attacker, tracks.ACTION)

    def roll(self, fight: Fight, table: Table) -> Fight:
        who, target, strike = self._attacker(fight), self.targets[0], self.strike
        words = ("attack", *self.words(fight, target))
        changes = modifiers.of_attack(fight, who, fight[target], words)
        self.dice = rolls.key_roll(fight, who, strike.key, changes, strike.edge, strike.modifier)
        says: list[Part] = [who, " attacks ", fight[target], self.name and f" with {self.name}"]
        request = self.dice.request("attack", says, partial(self._odds, fight, target))
        fight, self.own = self.throw(fight, table, request, words, is_low_good=self.dice.under)
        return fight

    def _odds(self, fight: Fight, target: Id) -> str:
        other = self._defence(fight, target) if self._is_opposed(fight, target) else None
        test, victim = self._test(fight, target, other), fight[target]
        hits: dict[tuple[int, int], float] = defaultdict(float)
        added = modifiers.extra_harm(fight, fight[self.attacker], self.words(fight, target))
        passes = test.passes()
        varies = not set(HIT_NAMES).isdisjoint(formulas.names_in(self.strike.damage))
        for one in passes:
            hits[(one.margin, one.value) if varies else (0, 0)] += one.chance
        average = 0.0
        for (margin, value), p in hits.items():
            damage = self._damage(fight, target, margin, value)
            spread = odds.of_sum(damage, *(more for _, more, _ in added))
            spread = {n: q for n, q in spread.items() if p * q > rolls.NEGLIGIBLE}
            spend(100 * len(spread))
            average += p * sum(tracks.taken_from(victim, max(n, 0)) * q for n, q in spread.items())
        health = victim.rules.health
        unit = health if victim.rules.game.track[health].up else "damage"
        return f"{test.aim('hit', passes)}, {average:.1f} {unit} on average"

    def defend(self, fight: Fight, table: Table, target: Id) -> Fight:
        if not self._is_opposed(fight, target):
            return fight
        rolls.key_meant(table, fight[target], self.strike.vs)
        dice, strike = self._defence(fight, target), self.strike

        test, shown = self._test(fight, target, dice), Shown.of(self.own)

        def chance() -> str:
            stops = (p for theirs, p in dice.spread() if not test.result(shown, theirs).passed)
            return f"{odds.percent(min(sum(stops), 1))} to stop it"

        says = (dice.who, f" defends with {strike.vs}")
        public = f"You face a {' '.join(filter(None, (strike.reach, strike.type)))} attack"
        request = dice.request("defence", says, chance, public)
        request = replace(request, matters=test.alone(shown, test.goal).passed)
        fight, roll = self.throw(
            fight,
            table,
            request,
            ("defence", *self.words(fight, target)),
            is_low_good=dice.under,
            dice_for=lambda fight: self._defence(fight, target).expr,
        )
        self.answers[target] = dice, roll
        return fight

    def _as_it_stands(self, fight: Fight, target: Id) -> Test:
        dice = self.answers[target][0] if target in self.answers else None
        # What changes a defence that is rolled under changes its goal, and not its dice.
        dice = self._defence(fight, target) if dice and dice.under else dice
        self._judged = self._test(fight, target, dice), target
        return self._judged[0]

    def judge(self, fight: Fight, target: Id) -> Decision:
        test, theirs, result = self._as_it_stands(fight, target), self._theirs(target), self.result
        goal = test.goal
        if test.other and theirs:
            goal = test.other.goal if test.other.under else theirs.value
        return Decision(result.passed, abs(result.lead), goal=goal)

    def values(self, who: Id) -> Mapping[str, int]:
        if who != self.attacker:
            return super().values(who)
        return _values(Test(self.dice), Shown.of(self.own), self.result)

    def tell(self, fight: Fight, table: Table, target: Id, decision: Decision) -> Fight:
        test = self._as_it_stands(fight, target)
        table.say(test.verdict(("Miss", "Hit"), Shown.of(self.own), self._theirs(target)))
        table.judge(self.attacker, "attack", decision.won, fight[target])
        return fight

    def _damage(self, fight: Fight, target: Id, margin: int, successes: int) -> Expr:
        named = dict(zip(HIT_NAMES, (margin, successes), strict=True))
        return formulas.rolled(self.strike.damage, partial(self._lookup, fight, target, named))

    def harm(self, fight: Fight, table: Table, blow: Blow, decision: Decision) -> Fight:
        who, target = self._attacker(fight), blow.target
        for name in formulas.names_in(self.strike.damage):
            if name in who.rules.keys and not who.text(name):
                table.warn(f"{who.name} has no `{name}`, so it counts as 0.")
        portions = [
            (self._damage(fight, target, decision.margin, self.own.value), self.strike.type)
        ]
        frame = table.chain.frame
        if frame and (grades := [one for one in self.result.outcomes if one in frame.marks]):
            # The log then says what earned the harm, and not just that it is the attack's.
            blow.additions = tuple(
                one._replace(name=one.name.replace(frame.name, grades[-1], 1))
                for one in blow.additions
            )
        amounts = roll_damage(table, fight[self.attacker], blow, portions)
        words = tuple(self.words(fight, target))
        return tracks.damage(fight, table, target, amounts, self.attacker, words)
