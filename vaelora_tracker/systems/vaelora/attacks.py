"""An attack that rolls a pool, on characters and on simple enemies (rules 8, 12, 16 and 20)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.odds import percent
from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Part, Term, total, words_of, write_terms
from vaelora_tracker.engine.stakes import Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.vaelora import actions, effects, injuries, odds, pools, simple_enemies
from vaelora_tracker.systems.vaelora.defences import Guard, Threat
from vaelora_tracker.systems.vaelora.exchanges import Exchange
from vaelora_tracker.systems.vaelora.hooks import run_traits
from vaelora_tracker.systems.vaelora.house_rules import BACKLASH
from vaelora_tracker.systems.vaelora.marks import Mark
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Simple, simple
from vaelora_tracker.systems.vaelora.simple_enemies import Exchanged
from vaelora_tracker.systems.vaelora.strikes import Strike


class Armed(NamedTuple):
    """What an attacker brings to the roll, before wounds, statuses and traits."""

    strike: Strike
    pool: Pool
    marks: Sequence[Mark] = ()


class Felled(Struct):
    """The hook for an attack that has put someone down, run for the strike's traits."""

    fight: Fight
    table: Table
    who: Id


def full_pool(
    fight: Fight, attacker: Id, armed: Armed, targets: Sequence[Id], words: Sequence[str]
) -> Pool:
    """The pool with every modifier. One roll meets all the targets."""
    who, (strike, pool, marks) = fight[attacker], armed
    others = [fight[target] for target in targets]
    faced = [name for other in others for name in other.all_traits]
    pool = pools.attacking(fight, pool, who, strike, words, faced, marks)
    if "action" in words:
        pool = pools.as_action(pool, who)
    if len(targets) > 1 and not strike.spell:
        pool = pool.plus(Term(strike.sweeps or "several targets", -1))
    return pool.plus(*effects.against(who, others, words))


class PoolAttack(Exchange):
    def __init__(
        self,
        fight: Fight,
        attacker: Id,
        targets: Sequence[Id],
        arm: Callable[[Fight], Armed],
        *,
        defence: str = "",
        is_safe: bool = False,
    ) -> None:
        """`arm` is called again if a power has changed the attacker before the dice."""
        self._arm, self._armed, self._armed_as = arm, arm(fight), fight[attacker]
        super().__init__(attacker, targets, self._armed.strike, defence)
        self.is_safe = is_safe
        self._standing: list[Id] = []
        """Those whom it has met, and who stood until then."""

    def pay(self, fight: Fight, table: Table) -> Fight:
        who = fight[self.attacker]
        if actions.is_action(table, who.id, is_attack=True):
            self.said += ("action",)
        if self.position.close:
            self.said += ("close",)
        is_own = not self.strike.grapple and not table.chain.is_free(who.id)
        if isinstance(who, Character) and who.cleaves and is_own and not self.position.afar:
            table.say("This further attack spends no action", tone="note")
            fight = fight.put(replace(who, cleaves=False))
        else:
            fight = actions.spend(fight, table, who.id, "major")
        if who is self._armed_as:
            self._armed_as = fight[who.id]
        return fight

    def roll(self, fight: Fight, table: Table) -> Fight:
        attacker, who, before = self.attacker, fight[self.attacker], fight
        if who is not self._armed_as:
            self._armed = self._arm(fight)
            self.strike = self._armed.strike
        words = (*self.strike.words, *self.said)
        self.pool = pool = full_pool(fight, attacker, self._armed, self.targets, words)
        if "action" in words and who.statuses:
            fight = fight.put(who.without(*pools.NEXT_ACTION))
        for target in self.targets:
            fight = self.raise_guard(fight, table, target)
        has_odds = pool.known or self.guards
        fight, self.result = self.roll_pool(
            fight,
            table,
            attacker,
            pool,
            self._kind,
            self._says(fight, self.targets),
            words,
            reminders=self._reminders,
            odds=lambda: self._odds(before),
            goal="" if has_odds else self._simple_odds(fight, self.targets[0]),
        )
        return fight

    @property
    def _kind(self) -> str:
        return "grapple" if self.strike.grapple else "attack"

    def _says(self, fight: Fight, targets: Sequence[Id]) -> list[Part]:
        says: list[Part] = [fight[self.attacker]]
        for at, target in enumerate(targets):
            says += [", " if at else f" {self._kind}s ", fight[target]]
        return says

    def score(self, target: Id) -> int:
        assert self.result is not None
        return self.result.successes

    def threat(self, fight: Fight, target: Id) -> Threat:
        def public() -> str:
            what = (
                "grapple"
                if self.strike.grapple
                else "melee attack"
                if self.is_melee
                else "ranged attack"
            )
            return (
                f"You face a {what}{', and take its margin in Injuries' if self.can_harm else ''}"
            )

        return Threat(
            fight[self.attacker],
            self.strike,
            lambda: f"{words_of(self._says(fight, [target]))} ({self.pool})",
            public,
            partial(self._odds_against, fight),
            could_help=lambda guard: True,
            is_rolled=True,
        )

    def defend(self, fight: Fight, table: Table, target: Id) -> Fight:
        who = fight[target]
        if not who.down:
            self._standing.append(target)
        if isinstance(who, Simple):
            attacker = who.attacker if self.attacker == SCENE else self.attacker
            return fight.put(replace(who, attacker=attacker, unmolested=False))
        return super().defend(fight, table, target)

    def judge(self, fight: Fight, target: Id) -> Decision:
        who = fight[target]
        if isinstance(who, Character):
            return super().judge(fight, target)
        goal = self._beats(fight, who)
        margin = self.score(target) - goal
        return Decision(margin > 0, abs(margin), goal=goal)

    def _beats(self, fight: Fight, enemy: Simple) -> int:
        """What a hit must beat. A grapple is opposed, and there a simple enemy scores its DR."""
        return simple_enemies.dr(fight, enemy) if self.strike.grapple else 0

    def tell(self, fight: Fight, table: Table, target: Id, decision: Decision) -> Fight:
        who = fight[target]
        if isinstance(who, Simple) and not decision.won:
            table.say(who, f" is untouched: {who.successes} of {simple_enemies.dr(fight, who)}")
        return super().tell(fight, table, target, decision)

    def finish(self, fight: Fight, table: Table) -> Fight:
        fight = super().finish(fight, table)
        for target in self._standing:
            if isinstance(fight[target], Simple) and self._can_be_answered(fight, target):
                self.afterwards(table, partial(self._answer, table, target))
        if any(fight[target].down for target in self._standing):
            fight = run_traits(Felled(fight, table, self.attacker), self.strike.traits).fight
        return fight

    def _can_be_answered(self, fight: Fight, target: Id) -> bool:
        """Backlash and a cry fall on characters alone, and on none in another zone."""
        is_character = self.attacker != SCENE and isinstance(fight[self.attacker], Character)
        return is_character and target not in self.position.afar

    def _answer(self, table: Table, target: Id, fight: Fight) -> Fight:
        """What a simple enemy does back for being left standing (rule 12)."""
        enemy = simple(fight, target)
        if not enemy.stands or fight[self.attacker].out:
            return fight
        if not self.is_safe:
            terms = simple_enemies.backlash_terms(fight, enemy)
            if BACKLASH.of(fight) == "instead" and fight.running:
                fight = fight.put(replace(enemy, done=True))
            is_plain = [term.name for term in terms] == ["backlash"]
            why = "backlash" if is_plain else write_terms(terms)
            if amount := total(terms):
                fight = injuries.deal(
                    fight, table, self.attacker, amount, why, target, ("backlash",)
                )
        return simple_enemies.tell(Exchanged, fight, table, target, self.attacker)

    def _reminders(self) -> list[str]:
        strike, lines, texts = self.strike, effects.trait_lines(), []
        if strike.ranged and not self.position.has_zones:
            texts.append("if in melee, add a penalty such as `-1`")
        if len(self.targets) > 1 and not strike.spell:
            texts.append("the targets must be adjacent")
        texts += [lines[name].reminder for name in strike.traits if name in lines]
        if strike.breaks and self.guards:
            texts.append("any 6 breaks armour")
        return [text for text in texts if text]

    def _riders(self, fight: Fight) -> list[Expr]:
        words = (*self.strike.words, *self.said)
        added = modifiers.extra_harm(fight, fight[self.attacker], words) if self.can_harm else ()
        return [amount for _, amount, _ in added]

    def _odds(self, fight: Fight) -> str:
        texts = []
        for target in self.targets[:3]:
            if guard := self.guards.get(target):
                dice = f" {guard.pool.dice_text}" if guard.pool.known else ""
                chances = self._odds_against(fight, guard)
                text = " · ".join(filter(None, (guard.defence + dice, chances)))
            else:
                text = self._simple_odds(fight, target)
            texts.append(f"{fight[target].tag}: {text}" if len(self.targets) > 1 else text)
        return " · ".join(texts)

    def _odds_against(self, fight: Fight, guard: Guard) -> str:
        """The odds against one defence in words; empty if either side's dice are unknown."""
        if not (self.pool.known and guard.known):
            return ""
        prospect = odds.prospect(odds.spread(self.pool, self._riders(fight)), guard.pools)
        parts = [f"{percent(prospect.hit)} to hit"]
        if self.can_harm:
            parts.append(f"{prospect.injuries:.1f} Injuries")
        if guard.defence == "counter":
            parts.append(f"{percent(prospect.outrolled)} countered")
        return ", ".join(parts)

    def _simple_odds(self, fight: Fight, target: Id) -> str:
        enemy, strike, pool = simple(fight, target), self.strike, self.pool
        if strike.harmless:
            return odds.needs(pool, self._beats(fight, enemy) + 1, "to hold it")
        riders, missing = self._riders(fight), simple_enemies.missing(fight, enemy)
        sure = sum(rider.modifier for rider in riders if not rider.groups)
        text = f"needs {max(missing + simple_enemies.is_cancelled(enemy, strike) - sure, 1)} "
        if pool.known:
            scored = partial(simple_enemies.scored, enemy, strike)
            text += f"· {percent(odds.chance(pool, lambda *got: scored(*got) >= missing, riders))} "
        is_free = self.is_safe or not self._can_be_answered(fight, target)
        if cost := 0 if is_free else total(simple_enemies.backlash_terms(fight, enemy)):
            limit = "up to " if BACKLASH.of(fight) == "margin" else ""
            return f"{text}to defeat, else {limit}{injuries.injuries_text(cost)}"
        return f"{text}to defeat"
