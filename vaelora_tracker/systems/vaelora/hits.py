"""A strike that lands, by attack or by counter."""

from msgspec import Struct

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total, write_terms
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import signed
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.added_harm import by_lot
from vaelora_tracker.systems.vaelora import simple_enemies
from vaelora_tracker.systems.vaelora.hearing import hear
from vaelora_tracker.systems.vaelora.injuries import afflict, injure
from vaelora_tracker.systems.vaelora.marks import Result
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter, Simple, simple
from vaelora_tracker.systems.vaelora.strikes import Strike


class Struck(Struct):
    """A strike has met its target, hit or miss. Its traits hear it."""

    fight: Fight
    table: Table
    striker: Id
    target: Id
    result: Result


class Hit(Struct):
    """A strike has done its harm, and has not just defeated a simple enemy."""

    fight: Fight
    table: Table
    striker: Id
    target: Id
    result: Result
    was: Fighter
    """The target before it."""


def added_harm(table: Table, strike: Strike) -> list[Term]:
    return [
        Term(f"{name} ({amount})" if amount.groups else name, by_lot(table, amount))
        for name, amount, _ in strike.harm
    ]


def harm_types(strike: Strike) -> tuple[str, ...]:
    return (*strike.words, *[harm.type for harm in strike.harm if harm.type])


def land(
    fight: Fight, table: Table, striker: Id, target: Id, strike: Strike, result: Result, margin: int
) -> Fight:
    """`margin` is at least 1."""
    was = fight[target]
    if strike.grapple:
        return afflict(fight, table, target, "grappled", "no movement, −2 dice on attacks")
    if strike.item and strike.harmless:
        fight = afflict(fight, table, target, "restrained", strike.item.name)
    elif isinstance(was, Simple):
        fight = _wear_down(fight, table, striker, target, strike, result, margin)
    else:
        terms = [Term("margin", margin), *_marked(result), *added_harm(table, strike)]
        why, amount = write_terms(terms) if terms[1:] else "", max(total(terms), 0)
        deal = simple_enemies.hurt if isinstance(fight[striker], Simple) else _injure
        fight = deal(fight, table, striker, target, amount, why, harm_types(strike))
    return after_hit(Hit(fight, table, striker, target, result, was), strike)


def after_hit(hit: Hit, strike: Strike) -> Fight:
    if strike.harm:
        hit.fight = modifiers.use_up(hit.fight, hit.table, hit.striker, ("harm",), strike.words)
    if isinstance(hit.was, Character) or not hit.fight[hit.target].down:
        hear(hit, strike.traits)
    return hit.fight


def _injure(
    fight: Fight, table: Table, striker: Id, who: Id, amount: int, why: str, types: tuple[str, ...]
) -> Fight:
    return injure(fight, table, who, amount, why, striker, types)


def _marked(result: Result) -> list[Term]:
    marks = result.marks.values()
    return [Term(mark.name, mark.harm) for mark in marks if mark.harm and result.shows(mark.name)]


def _wear_down(
    fight: Fight, table: Table, striker: Id, target: Id, strike: Strike, result: Result, margin: int
) -> Fight:
    enemy, more = simple(fight, target), added_harm(table, strike)
    missing = simple_enemies.missing(fight, enemy)
    if simple_enemies.scored(enemy, strike, margin, total(more)) < missing:
        more = _marked(result) + more
    reasons = [f"{name} {signed(amount)}" for name, amount in more]
    if not enemy.cracked and (shield := simple_enemies.shield_of(enemy)):
        reasons.append(f"{strike.pierces} ignores {shield}" if strike.pierces else f"{shield} −1")
        fight = fight.put(replace(enemy, cracked=not strike.pierces))
    successes = simple_enemies.scored(enemy, strike, margin, total(more))
    why = ", ".join(reasons)
    return simple_enemies.score(fight, table, target, successes, striker, why, harm_types(strike))


def struck(
    fight: Fight, table: Table, striker: Id, target: Id, strike: Strike, result: Result
) -> Fight:
    return hear(Struck(fight, table, striker, target, result), strike.traits).fight
