"""The simple enemies' phase: whom each goes for, its step, and its attack (rules 13 and 14)."""

import collections
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from vaelora_tracker.dice.odds import at_least, percent
from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.order import order
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total, write_terms
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.stakes import Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.kit import attack
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.vaelora import defences, effects, odds, simple_enemies
from vaelora_tracker.systems.vaelora.defences import Guard, Threat
from vaelora_tracker.systems.vaelora.exchanges import Exchange
from vaelora_tracker.systems.vaelora.house_rules import SIMPLE_DAMAGE
from vaelora_tracker.systems.vaelora.injuries import injuries_text
from vaelora_tracker.systems.vaelora.sheet import (
    Character,
    Fight,
    Fighter,
    Simple,
    simple,
    standing_simples,
)
from vaelora_tracker.systems.vaelora.simple_enemies import Exchanged
from vaelora_tracker.systems.vaelora.strikes import strike_with


class PlannedAttack(NamedTuple):
    """What a simple enemy is about to do in its phase."""

    enemy: Simple
    deed: Literal["attack", "move", "skip"]
    target: Fighter
    zone: str = ""
    """Where a move takes it."""

    @property
    def line(self) -> str:
        """The command that it types."""
        if self.deed == "move":
            return f"move {places.zone_word(self.zone)}"
        return f"{self.deed} {(self.target if self.deed == 'attack' else self.enemy).tag}"

    @property
    def text(self) -> str:
        if self.deed == "attack":
            return f"→ {self.target.name}"
        return f"to {self.zone}, for {self.target.name}" if self.zone else "reaches nobody"


def _if_up(fight: Fight, who: Id | None) -> Fighter | None:
    found = None if who is None else fight.combatants.get(who)
    return found if found and not found.down and not found.out else None


def favoured(fight: Fight, enemy: Simple) -> Fighter | None:
    """Whoever `target` named, else who last attacked it, if they are still up."""
    return _if_up(fight, enemy.target if enemy.target in fight else enemy.attacker)


def _within_reach(
    ruleset: Ruleset[Fighter], fight: Fight, enemy: Simple, opposed: Sequence[Fighter]
) -> Sequence[Fighter]:
    """Those among whom it chooses in a fight with zones: the nearest, or any that it can shoot."""
    nearest = places.nearest(ruleset, fight, enemy, opposed)
    is_afar = nearest and places.steps_to(ruleset, fight, enemy, nearest[0]) != 0
    return opposed if is_afar and simple_enemies.shoots(enemy) else nearest


def plan(ruleset: Ruleset[Fighter], fight: Fight) -> Iterator[PlannedAttack]:
    """What the simple enemies have still to do this round, in the order added."""
    simples = standing_simples(fight)
    waiting = [enemy for enemy in simples if not enemy.done and not enemy.surprised]
    if not waiting:
        return
    up = [c for c in (*order(ruleset, fight), *simples) if not c.down and not c.out]
    sides = {party: [c for c in up if c.in_party == party] for party in (True, False)}
    attackers = collections.Counter([e.struck for e in fight if isinstance(e, Simple) and e.struck])
    has_zones = places.has_zones(fight)
    for enemy in waiting:
        some: Sequence[Fighter] = sides[not enemy.in_party]
        target = favoured(fight, enemy)
        if has_zones and not (target and target.id == enemy.target):
            some = _within_reach(ruleset, fight, enemy, some)
            target = target if target and any(one.id == target.id for one in some) else None
        target = target or min(some, key=lambda c: attackers[c.id], default=None)
        if target and (intent := _intent(ruleset, fight, enemy, target)):
            yield intent
            attackers[target.id] += intent.deed == "attack"


def _intent(
    ruleset: Ruleset[Fighter], fight: Fight, enemy: Simple, target: Fighter
) -> PlannedAttack | None:
    """How it goes for this target. None if it has taken its step, and is still short of them."""
    steps, left = places.steps_to(ruleset, fight, enemy, target), ruleset.steps_left(fight, enemy)
    if (steps is not None and steps <= left) or simple_enemies.shoots(enemy):
        return PlannedAttack(enemy, "attack", target)
    if left and (way := places.path(fight, enemy.zone, target.zone)):
        return PlannedAttack(enemy, "move", target, way[0])
    return None if enemy.stepped else PlannedAttack(enemy, "skip", target)


def resolve_rest(fight: Fight, table: Table) -> Fight:
    """Play all that is planned. Each target is picked afresh, since the last may have fallen."""
    while intent := next(plan(table.ruleset, fight), None):
        enemy = intent.enemy
        if intent.deed == "attack":
            fight = attack.resolve(fight, table, SimpleAttack(fight, enemy.id, [intent.target.id]))
        elif intent.deed == "move":
            fight = places.walk(fight, table, enemy.id, intent.zone)
        else:
            table.say(enemy, " can reach nobody")
            fight = fight.put(replace(enemy, done=True))
        fight = simple_enemies.settle(fight, table)
    return fight


def _chance_to_stop(guard: Guard, score: int) -> str:
    return percent(at_least(odds.successes_of(*guard.pools), score))


class SimpleAttack(Exchange):
    """A simple enemy's attack, which rolls nothing and scores its DR."""

    def __init__(
        self,
        fight: Fight,
        attacker: Id,
        targets: Sequence[Id],
        defence: str = "",
        modifier: int = 0,
        *,
        ranged: bool = False,
        said: tuple[str, ...] = (),
    ) -> None:
        enemy = simple(fight, attacker)
        ranged = ranged or simple_enemies.shoots(enemy)
        self._arm = partial(strike_with, item=None, ranged=ranged, said=said)
        super().__init__(attacker, targets, self._arm(enemy), defence)
        self.attack_keys, self.said = ("attack", "trait"), ("attack", "action")
        self.is_all_or_nothing = SIMPLE_DAMAGE.of(fight) == "flat"
        self._enemy, self._modifier = enemy, modifier
        self._scores: dict[Id, int] = {}

    def pay(self, fight: Fight, table: Table) -> Fight:
        enemy = simple(fight, self.attacker)
        if table.chain.is_free(enemy.id):
            return fight
        bent = {
            "is defeated": enemy.defeated,
            "is surprised": enemy.surprised,
            "has had its attack this round": enemy.done,
            "attacks only one target a round": len(self.targets) > 1,
        }
        if reason := next((reason for reason, holds in bent.items() if holds), None):
            table.warn(f"{enemy.name} {reason}.")
        return fight.put(replace(enemy, done=fight.running, struck=self.targets[0]))

    def roll(self, fight: Fight, table: Table) -> Fight:
        enemy = self._enemy = simple(fight, self.attacker)
        if not enemy.statuses:
            return fight
        self.strike = self._arm(enemy)
        return fight.put(enemy.without("burrowed", "sapped"))

    def _score_terms(self, fight: Fight, target: Id) -> list[Term]:
        enemy, words = self._enemy, self.words(fight, target)
        return [
            Term("DR", simple_enemies.dr(fight, enemy)),
            Term("modifier", self._modifier),
            *effects.terms(enemy, ("attack",), words),
            *effects.against(enemy, [fight[target]], words),
        ]

    def aim(self, fight: Fight, target: Id) -> str:
        """Fix its score against a target, and return the arithmetic if there is any."""
        terms = self._score_terms(fight, target)
        self._scores[target] = max(total(terms), 0)
        return f" ({write_terms(term for term in terms if term.value)})" if terms[2:] else ""

    def score(self, target: Id) -> int:
        return self._scores[target]

    def defend(self, fight: Fight, table: Table, target: Id) -> Fight:
        why = self.aim(fight, target)
        table.say(self._enemy, " attacks ", fight[target], f" with {self.score(target)}{why}")
        return super().defend(fight, table, target)

    def own_harm(self, fight: Fight, target: Id, decision: Decision) -> list[Term]:
        if isinstance(fight[target], Simple):
            return [Term("margin", decision.margin)]
        own = Term("deals", self._enemy.deals)
        terms = [own if self.is_all_or_nothing else Term("margin", decision.margin)]
        return [*terms, Term("burrowed", 1)] if self._enemy.has("burrowed") else terms

    def harm_text(self, fight: Fight, target: Id) -> str:
        """What it deals if no defence lessens it."""
        amount = total(self.own_harm(fight, target, Decision(True, self.score(target))))
        added = modifiers.extra_harm(fight, self._enemy, self.words(fight, target))
        amount += sum(more.span[1] + more.modifier for _, more, _ in added)
        is_sure = self.is_all_or_nothing and not any(more.groups for _, more, _ in added)
        return f"{'' if is_sure else 'up to '}{injuries_text(amount)}"

    def stakes(self, fight: Fight, target: Id, faced: int) -> str:
        successes = counted(faced, "success", "successes")
        return f"You face {self.harm_text(fight, target)}, and need {successes} to stop it"

    def threat(self, fight: Fight, target: Id) -> Threat:
        score = self.score(target)

        def chance(guard: Guard) -> str:
            return f"{_chance_to_stop(guard, score)} to stop" if guard.known else ""

        def could_help(guard: Guard) -> bool:
            return guard.pool.can_reach(score if self.is_all_or_nothing and not guard.soak else 1)

        def text() -> str:
            attacks = f"{self._enemy.name} attacks {fight[target].name} with {score}"
            return f"{attacks}, for {self.harm_text(fight, target)}"

        public = partial(self.stakes, fight, target, score)
        return Threat(self._enemy, self.strike, text, public, chance, could_help, is_rolled=False)

    def finish(self, fight: Fight, table: Table) -> Fight:
        fight = super().finish(fight, table)
        for target in self.guards:
            if target not in self.position.afar and self._enemy.all_traits:
                self.afterwards(table, partial(self._answer, table, target))
        enemy = fight[self.attacker]
        if enemy.has("prone") and not enemy.down:
            table.say(enemy, " gets up", tone="note")
            fight = fight.put(enemy.without("prone"))
        return fight

    def _answer(self, table: Table, target: Id, fight: Fight) -> Fight:
        return simple_enemies.tell(Exchanged, fight, table, self.attacker, target)


def table_of(ruleset: Ruleset[Fighter], fight: Fight) -> list[tuple[str, ...]]:
    """The phase as a table with its headings: each attack, and the best defence against it."""
    rows: list[tuple[str, ...]] = []
    for intent in list(plan(ruleset, fight)):
        enemy, target = intent.enemy, fight[intent.target.id]
        if intent.deed != "attack":
            rows.append((enemy.name, intent.text, "", "", "", ""))
            continue
        strike = SimpleAttack(fight, enemy.id, [target.id])
        strike.aim(fight, target.id)
        defence = chance = ""
        if isinstance(target, Character):
            threat = strike.threat(fight, target.id)
            guard = defences.unasked(fight, target, threat) or defences.best(fight, target, threat)
            fight = fight.put(defences.after_paying(fight, target, guard))
            defence = f"{guard.defence} {guard.pool.size}" if guard.known else "own dice"
            chance = _chance_to_stop(guard, strike.score(target.id)) if guard.known else ""
        score, harm = str(strike.score(target.id)), strike.harm_text(fight, target.id)
        rows.append((enemy.name, intent.text, score, defence, chance, harm))
    return [("Enemy", "Goes for", "DR", "Defence", "Stops it", "Else"), *rows] if rows else []
