"""The traits of simple enemies (rule 15)."""

from collections.abc import Iterator

from vaelora_tracker.engine import places
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.text import fold
from vaelora_tracker.systems.vaelora import checks
from vaelora_tracker.systems.vaelora.hooks import trait
from vaelora_tracker.systems.vaelora.injuries import afflict, deal
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Simple, character
from vaelora_tracker.systems.vaelora.simple_enemies import (
    Backlash,
    Build,
    Defeated,
    Exchanged,
    Injured,
    Rating,
    RoundEnded,
    dr,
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


@trait("Armored", Build)
def armored(at: Build, name: str) -> None:
    at.armour = name


@trait("Ranged", Build)
def ranged(at: Build, name: str) -> None:
    at.shoots = True


@trait("Explosive Death", Defeated)
def explosive_death(at: Defeated, name: str) -> None:
    enemy = at.enemy
    close = places.engaged(at.table.ruleset, at.fight, enemy)
    for victim in sorted(close, key=lambda one: one.id != enemy.attacker):
        if isinstance(victim, Character):
            at.fight, is_safe = checks.resist(
                at.fight, at.table, victim.id, "fortitude", name, at.who, "1 Injury"
            )
            if not is_safe:
                at.fight = deal(at.fight, at.table, victim.id, 1, name, at.who, (name,))


@trait("Hexed", Injured)
def hexed(at: Injured, name: str) -> None:
    at.fight = afflict(at.fight, at.table, at.other, "corrupted", name)


@trait("Haunting Cry", Exchanged)
def haunting_cry(at: Exchanged, name: str) -> None:
    victim, kind = character(at.fight, at.other), fold(at.enemy.base_name)
    if at.enemy.defeated or kind in victim.heard or victim.down:
        return
    fight = at.fight.put(replace(victim, heard=(*victim.heard, kind)))
    at.fight, is_safe = checks.resist(
        fight, at.table, at.other, "spirit", name, at.who, "−1 die on your next action"
    )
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
