"""The traits of simple enemies (rule 15)."""

from collections.abc import Iterator

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.text import fold
from vaelora_tracker.systems.vaelora import checks
from vaelora_tracker.systems.vaelora.hearing import trait
from vaelora_tracker.systems.vaelora.injuries import afflict
from vaelora_tracker.systems.vaelora.sheet import Character, Contact, Fight, Simple, character
from vaelora_tracker.systems.vaelora.simple_enemies import (
    Backlash,
    Defeated,
    Exchanged,
    Injured,
    Rating,
    RoundEnded,
    Shielding,
    Touched,
    dr,
    hurt,
)


def _kin_nearby(fight: Fight, enemy: Simple) -> Iterator[Simple]:
    kind, zone = fold(enemy.base_name), fold(enemy.zone)
    for other in fight:
        if isinstance(other, Simple) and other.id != enemy.id and other.stands:  # noqa: SIM102
            if fold(other.base_name) == kind and fold(other.zone) == zone:
                yield other


@trait("Pack Hunter", Rating)
def pack_hunter(at: Rating, name: str) -> None:
    if not at.enemy.out and any(_kin_nearby(at.fight, at.enemy)):
        at.terms.append(Term(name, 1))


@trait("Burning", Backlash)
def burning(at: Backlash, name: str) -> None:
    at.terms.append(Term(name, 1))


@trait("Swarming", Backlash)
def swarming(at: Backlash, name: str) -> None:
    at.terms.append(Term(name, sum(1 for _ in _kin_nearby(at.fight, at.enemy))))


@trait("Armored", Shielding)
def armored(at: Shielding, name: str) -> None:
    at.trait = name


@trait("Explosive Death", Touched, Defeated)
def explosive_death(at: Touched | Defeated, name: str) -> None:
    enemy, now = at.enemy, at.fight.round
    if isinstance(at, Touched):
        others = (contact for contact in enemy.contacts if contact.who != at.other)
        at.fight = at.fight.put(
            replace(enemy, contacts=(*others, Contact(who=at.other, round=now)))
        )
        return
    close = [contact.who for contact in enemy.contacts if contact.round >= now - 1]
    for victim in sorted(close, key=lambda one: (one != enemy.attacker, one)):
        found = at.fight.combatants.get(victim)
        if isinstance(found, Character) and not found.dead and not found.out:
            at.fight, is_safe = checks.resist(at.fight, at.table, victim, "fortitude", name, at.who)
            if not is_safe:
                at.fight = hurt(at.fight, at.table, at.who, victim, 1, name, (name,))


@trait("Hexed", Injured)
def hexed(at: Injured, name: str) -> None:
    at.fight = afflict(at.fight, at.table, at.other, "corrupted", name)


@trait("Haunting Cry", Exchanged)
def haunting_cry(at: Exchanged, name: str) -> None:
    victim, kind = character(at.fight, at.other), fold(at.enemy.base_name)
    if at.enemy.defeated or kind in victim.heard or victim.down:
        return
    fight = at.fight.put(replace(victim, heard=(*victim.heard, kind)))
    at.fight, is_safe = checks.resist(fight, at.table, at.other, "spirit", name, at.who)
    if not is_safe:
        at.fight = afflict(at.fight, at.table, at.other, "haunted", "−1 die on the next action")


@trait("Regenerating", RoundEnded)
def regenerating(at: RoundEnded, name: str) -> None:
    if (enemy := at.enemy).successes:
        at.table.say(f"{name}: ", enemy, f" is back to 0 of {dr(at.fight, enemy)}", tone="note")
        at.fight = at.fight.put(replace(enemy, successes=0))


@trait("Burrowing", RoundEnded)
def burrowing(at: RoundEnded, name: str) -> None:
    if at.enemy.unmolested and not at.enemy.has("burrowed"):
        at.fight = afflict(at.fight, at.table, at.who, "burrowed", f"{name}: +1 on its next attack")
