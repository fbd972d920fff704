"""Wearing simple enemies down, and what leaving one standing costs (rules 11 and 12)."""

from msgspec import Struct

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vaelora.hooks import run_traits
from vaelora_tracker.systems.vaelora.house_rules import BACKLASH
from vaelora_tracker.systems.vaelora.sheet import Fight, Simple, simple, standing_simples
from vaelora_tracker.systems.vaelora.strikes import Strike


class Rating(Struct):
    """The hook for what adds to its DR."""

    fight: Fight
    enemy: Simple
    terms: list[Term]


class Backlash(Struct):
    """The hook for what leaving it standing costs."""

    fight: Fight
    enemy: Simple
    terms: list[Term]


class Build(Struct):
    """The hook for how it is armed and armoured."""

    armour: str = ""
    """The trait that cancels the first success scored on it."""
    shoots: bool = False


class Happening(Struct):
    """A hook for something that has happened to a simple enemy, or between it and `other`."""

    fight: Fight
    table: Table
    who: Id
    other: Id

    @property
    def enemy(self) -> Simple:
        return simple(self.fight, self.who)


class Injured(Happening):
    """It has injured them, in whatever way."""


class Exchanged(Happening):
    """An attack of either on the other is over."""


class Defeated(Happening):
    """It has just fallen."""


class RoundEnded(Happening):
    """It still stands as the round ends."""


def tell(event: type[Happening], fight: Fight, table: Table, who: Id, other: Id = 0) -> Fight:
    traits = fight[who].all_traits
    return run_traits(event(fight, table, who, other), traits).fight if traits else fight


def dr_terms(fight: Fight, enemy: Simple) -> list[Term]:
    return run_traits(Rating(fight, enemy, []), enemy.all_traits).terms


def dr(fight: Fight, enemy: Simple) -> int:
    return enemy.dr + total(dr_terms(fight, enemy)) if enemy.all_traits else enemy.dr


def missing(fight: Fight, enemy: Simple) -> int:
    """The successes that would defeat it."""
    return dr(fight, enemy) - enemy.successes


def armour_of(enemy: Simple) -> str:
    """The trait that cancels a success once, whether or not it has."""
    return run_traits(Build(), enemy.all_traits).armour


def shoots(enemy: Simple) -> bool:
    return run_traits(Build(), enemy.all_traits).shoots


def is_cancelled(enemy: Simple, strike: Strike) -> bool:
    return not enemy.cracked and not strike.pierces and bool(armour_of(enemy))


def scored(enemy: Simple, strike: Strike, successes: int, more: int) -> int:
    """The successes that an attack scores on it, with what a hit adds and its armour cancels."""
    return max(successes + more - is_cancelled(enemy, strike), 0) if successes > 0 else 0


def score(
    fight: Fight,
    table: Table,
    who: Id,
    successes: int,
    source: Id | None,
    why: str = "",
    types: tuple[str, ...] = (),
) -> Fight:
    enemy = simple(fight, who)
    if enemy.defeated:
        table.say(enemy, " is defeated already")
        return fight
    goal = dr(fight, enemy)
    gained = max(min(successes, goal - enemy.successes), 0)
    enemy = replace(enemy, successes=enemy.successes + gained)
    is_beaten = enemy.successes >= goal
    table.say_harm(
        enemy,
        f": {enemy.successes} of {goal}{why and f' ({why})'}{', defeated' if is_beaten else ''}",
        target=enemy,
        amount=gained,
        source=None if source is None else fight[source],
        types=types,
    )
    return _fall(fight, table, enemy) if is_beaten else fight.put(enemy)


def restore(fight: Fight, table: Table, who: Id, amount: int) -> Fight:
    enemy = simple(fight, who)
    goal = dr(fight, enemy)
    successes = max(min(enemy.successes, goal) - amount, 0)
    is_beaten = enemy.defeated and not amount
    table.say(enemy, f": back to {successes} of {goal}", tone="good")
    return fight.put(replace(enemy, successes=successes, defeated=is_beaten))


def _fall(fight: Fight, table: Table, enemy: Simple) -> Fight:
    return tell(Defeated, fight.put(replace(enemy, defeated=True)), table, enemy.id)


def settle(fight: Fight, table: Table) -> Fight:
    """Defeat whoever's DR has dropped to the successes already scored."""
    for enemy in standing_simples(fight):
        if enemy.successes >= enemy.dr and enemy.successes >= (goal := dr(fight, enemy)):
            table.say(
                enemy, f": {enemy.successes} of a DR that is now {goal}, defeated", tone="harm"
            )
            return settle(_fall(fight, table, enemy), table)
    return fight


def backlash_terms(fight: Fight, enemy: Simple) -> list[Term]:
    rule = BACKLASH.of(fight)
    if rule == "none":
        return []
    own = Term("backlash", missing(fight, enemy) if rule == "margin" else enemy.deals)
    terms = run_traits(Backlash(fight, enemy, [own]), enemy.all_traits).terms
    return [term for term in terms if term.value]


def round_ends(fight: Fight, table: Table) -> Fight:
    for enemy in standing_simples(fight):
        fight = tell(RoundEnded, fight, table, enemy.id)
    return fight
