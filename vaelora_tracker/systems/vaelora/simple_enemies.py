"""Wearing simple enemies down, and what leaving one standing costs (rules 11 and 12)."""

from msgspec import Struct

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total, write_terms
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vaelora.hearing import hear
from vaelora_tracker.systems.vaelora.house_rules import BACKLASH
from vaelora_tracker.systems.vaelora.injuries import injure
from vaelora_tracker.systems.vaelora.sheet import Fight, Fighter, Simple, simple, standing_simples
from vaelora_tracker.systems.vaelora.strikes import Strike


class Rating(Struct):
    """What adds to its DR."""

    fight: Fight
    enemy: Simple
    terms: list[Term]


class Backlash(Struct):
    """What leaving it standing costs."""

    fight: Fight
    enemy: Simple
    terms: list[Term]


class Shielding(Struct):
    trait: str = ""
    """The one that cancels the first success scored on it."""


class Event(Struct):
    """Something has happened to a simple enemy, or between it and `other`."""

    fight: Fight
    table: Table
    who: Id
    other: Id

    @property
    def enemy(self) -> Simple:
        return simple(self.fight, self.who)


class Touched(Event):
    """It attacks them, or they attack it in melee."""


class Injured(Event):
    """It has injured them, in whatever way."""


class Exchanged(Event):
    """An attack of either on the other is over."""


class Defeated(Event):
    pass


class RoundEnded(Event):
    pass


def tell(event: type[Event], fight: Fight, table: Table, who: Id, other: Id = 0) -> Fight:
    traits = fight[who].all_traits
    return hear(event(fight, table, who, other), traits).fight if traits else fight


def dr_terms(fight: Fight, enemy: Simple) -> list[Term]:
    return hear(Rating(fight, enemy, []), enemy.all_traits).terms


def dr(fight: Fight, enemy: Simple) -> int:
    return enemy.dr + total(dr_terms(fight, enemy)) if enemy.all_traits else enemy.dr


def missing(fight: Fight, enemy: Simple) -> int:
    """The successes that would defeat it."""
    return dr(fight, enemy) - enemy.successes


def shield_of(enemy: Simple) -> str:
    """The trait that cancels a success once, whether or not it has."""
    return hear(Shielding(), enemy.all_traits).trait


def is_cancelled(enemy: Simple, strike: Strike) -> bool:
    return not enemy.cracked and not strike.pierces and bool(shield_of(enemy))


def scored(enemy: Simple, strike: Strike, successes: int, more: int) -> int:
    """What it has to count of an attack's successes, and of what a hit adds to them."""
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
        f": {enemy.successes} of {goal}{why and f' ({why})'}{', defeated' * is_beaten}",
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


def _is_propped_up(who: Fighter) -> bool:
    """Only what adds to its DR keeps it standing."""
    return isinstance(who, Simple) and who.successes >= who.dr and who.stands


def settle(fight: Fight, table: Table) -> Fight:
    """Defeat whoever's DR has dropped to the successes already scored."""
    for enemy in fight.those(_is_propped_up):
        if isinstance(enemy, Simple) and enemy.successes >= (goal := dr(fight, enemy)):
            table.say(
                enemy, f": {enemy.successes} of a DR that is now {goal}, defeated", tone="harm"
            )
            return settle(_fall(fight, table, enemy), table)
    return fight


def hurt(
    fight: Fight,
    table: Table,
    enemy: Id,
    who: Id,
    amount: int,
    why: str,
    types: tuple[str, ...] = (),
) -> Fight:
    """A simple enemy injures a character, in whatever way."""
    if amount <= 0:
        return fight
    return tell(Injured, injure(fight, table, who, amount, why, enemy, types), table, enemy, who)


def backlash_terms(fight: Fight, enemy: Simple) -> list[Term]:
    rule = BACKLASH.of(fight)
    if rule == "none":
        return []
    own = Term("backlash", missing(fight, enemy) if rule == "margin" else enemy.deals)
    terms = hear(Backlash(fight, enemy, [own]), enemy.all_traits).terms
    return [term for term in terms if term.value]


def strike_back(fight: Fight, table: Table, who: Id, attacker: Id) -> Fight:
    """The cost of an attack that leaves it standing."""
    enemy = simple(fight, who)
    terms = backlash_terms(fight, enemy)
    if BACKLASH.of(fight) == "instead" and fight.running:
        fight = fight.put(replace(enemy, done=True))
    why = write_terms(terms) if [term.name for term in terms] != ["backlash"] else "backlash"
    return hurt(fight, table, who, attacker, total(terms), why, ("backlash",))


def round_ends(fight: Fight, table: Table) -> Fight:
    for enemy in standing_simples(fight):
        fight = tell(RoundEnded, fight, table, enemy.id)
    return fight
