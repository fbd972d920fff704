"""Wearing simple enemies down, and their traits (rules 11, 12 and 15)."""

from collections.abc import Iterator

from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Term, total, write_terms
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import fold
from vaelora_tracker.systems.vaelora import marks, pools
from vaelora_tracker.systems.vaelora.exchange import needs
from vaelora_tracker.systems.vaelora.house_rules import BACKLASH, TRAIT_DR
from vaelora_tracker.systems.vaelora.injuries import afflict, injure
from vaelora_tracker.systems.vaelora.sheet import (
    Character,
    Contact,
    Fight,
    Simple,
    character,
    simple,
    standing_simples,
)


def kin_nearby(fight: Fight, enemy: Simple) -> Iterator[Simple]:
    kind, zone = fold(enemy.base_name), fold(enemy.zone)
    for other in fight:
        is_peer = isinstance(other, Simple) and other.id != enemy.id and other.stands
        if is_peer and fold(other.base_name) == kind and fold(other.zone) == zone:
            yield simple(fight, other.id)


def in_pack(fight: Fight, enemy: Simple) -> bool:
    return "Pack Hunter" in enemy.traits and not enemy.out and any(kin_nearby(fight, enemy))


def dr(fight: Fight, enemy: Simple) -> int:
    return enemy.dr + in_pack(fight, enemy)


def missing(fight: Fight, enemy: Simple) -> int:
    """The successes that would defeat it."""
    return dr(fight, enemy) - enemy.successes


def touched(fight: Fight, enemy: Simple, who: Id) -> Simple:
    """The enemy, remembering for Explosive Death that this character was close."""
    if "Explosive Death" not in enemy.traits:
        return enemy
    others = (contact for contact in enemy.contacts if contact.who != who)
    return replace(enemy, contacts=(*others, Contact(who=who, round=fight.round)))


def score(
    fight: Fight, table: Table, who: Id, successes: int, source: Id | None, why: str = ""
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
    )
    return _fall(fight.put(enemy), table, who) if is_beaten else fight.put(enemy)


def restore(fight: Fight, table: Table, who: Id, amount: int) -> Fight:
    enemy = simple(fight, who)
    goal = dr(fight, enemy)
    successes = max(min(enemy.successes, goal) - amount, 0)
    is_beaten = enemy.defeated and not amount
    table.say(enemy, f": back to {successes} of {goal}", tone="good")
    return fight.put(replace(enemy, successes=successes, defeated=is_beaten))


def _fall(fight: Fight, table: Table, who: Id) -> Fight:
    enemy = replace(simple(fight, who), defeated=True)
    fight = fight.put(enemy)
    close = [contact.who for contact in enemy.contacts if contact.round >= fight.round - 1]
    for victim in sorted(close, key=lambda one: (one != enemy.attacker, one)):
        found = fight.combatants.get(victim)
        if isinstance(found, Character) and not found.dead and not found.out:
            fight, is_safe = _check(fight, table, victim, "fortitude", "Explosive Death")
            fight = fight if is_safe else hurt(fight, table, who, victim, 1, "Explosive Death")
    return fight


def settle(fight: Fight, table: Table) -> Fight:
    """Defeat whoever's DR has dropped to the successes already scored."""
    for enemy in standing_simples(fight):
        if enemy.successes >= enemy.dr and enemy.successes >= (goal := dr(fight, enemy)):
            why = "without its pack, " * ("Pack Hunter" in enemy.traits and goal == enemy.dr)
            table.say(enemy, f": {why}{enemy.successes} of {goal}, defeated", tone="harm")
            return settle(_fall(fight, table, enemy.id), table)
    return fight


def _check(fight: Fight, table: Table, who: Id, attribute: str, trait: str) -> tuple[Fight, bool]:
    goal = int(TRAIT_DR.of(fight))
    pool = pools.of_stats(character(fight, who), (attribute,))
    fight, result = marks.roll(
        fight,
        table,
        who,
        pool,
        "check",
        (f"{trait}: ", fight[who], f" checks {attribute.title()} against {goal}"),
        odds=lambda: needs(pool, goal),
        matters=pool.can_reach(goal),
    )
    table.judge(who, "check", result.successes >= goal)
    return fight, result.successes >= goal


def hurt(fight: Fight, table: Table, enemy: Id, who: Id, amount: int, why: str) -> Fight:
    """A simple enemy injures a character, in whatever way."""
    if not amount:
        return fight
    fight = injure(fight, table, who, amount, why, enemy)
    if "Hexed" in simple(fight, enemy).traits:
        fight = afflict(fight, table, who, "corrupted", "Hexed")
    return fight


def backlash_terms(fight: Fight, enemy: Simple) -> list[Term]:
    rule = BACKLASH.of(fight)
    if rule == "none":
        return []
    swarm = sum(1 for _ in kin_nearby(fight, enemy)) if "Swarming" in enemy.traits else 0
    terms = (
        Term("backlash", missing(fight, enemy) if rule == "margin" else enemy.deals),
        Term("Burning", int("Burning" in enemy.traits)),
        Term("Swarming", swarm),
    )
    return [term for term in terms if term.value]


def strike_back(fight: Fight, table: Table, who: Id, attacker: Id) -> Fight:
    """The cost of an attack that leaves it standing."""
    enemy = simple(fight, who)
    terms = backlash_terms(fight, enemy)
    if BACKLASH.of(fight) == "instead" and fight.running:
        fight = fight.put(replace(enemy, done=True))
    why = write_terms(terms) if [term.name for term in terms] != ["backlash"] else "backlash"
    return hurt(fight, table, who, attacker, total(terms), why)


def cry(fight: Fight, table: Table, who: Id, hearer: Id) -> Fight:
    """Haunting Cry, after an exchange."""
    enemy, victim = simple(fight, who), character(fight, hearer)
    kind = fold(enemy.base_name)
    if "Haunting Cry" not in enemy.traits or enemy.defeated or kind in victim.heard or victim.down:
        return fight
    fight = fight.put(replace(victim, heard=(*victim.heard, kind)))
    fight, is_safe = _check(fight, table, hearer, "spirit", "Haunting Cry")
    return (
        fight if is_safe else afflict(fight, table, hearer, "haunted", "−1 die on the next action")
    )


def round_ends(fight: Fight, table: Table) -> Fight:
    for enemy in standing_simples(fight):
        if "Regenerating" in enemy.traits and enemy.successes:
            table.say("Regenerating: ", enemy, f" is back to 0 of {dr(fight, enemy)}", tone="note")
            fight = fight.put(replace(enemy, successes=0))
        if "Burrowing" in enemy.traits and enemy.unmolested and not enemy.has("burrowed"):
            fight = afflict(fight, table, enemy.id, "burrowed", "Burrowing: +1 on its next attack")
    return fight
