"""From the words of `attack` and `grapple` to a declared attack."""

from collections.abc import Sequence

from vaelora_tracker.commands.targets import choose_target
from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Term
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import fold, matches, pick
from vaelora_tracker.errors import Refusal
from vaelora_tracker.systems.vaelora import attacks, pools, simple_attacks
from vaelora_tracker.systems.vaelora.attacks import Attack
from vaelora_tracker.systems.vaelora.checks import read_pool
from vaelora_tracker.systems.vaelora.content import Shield, Weapon
from vaelora_tracker.systems.vaelora.gear import read_gear
from vaelora_tracker.systems.vaelora.pools import Blow
from vaelora_tracker.systems.vaelora.sheet import (
    Character,
    Defence,
    Fight,
    Gear,
    Simple,
    character,
)

BARE_HANDS = ("none", "unarmed")


def attack(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Sequence[Id] = (),
    attribute: str = "",
    defence: Defence | None = None,
    modifier: int = 0,
    safe: bool = False,
    charge: bool = False,
    adapt: bool = False,
    magic: bool = False,
    ranged: bool = False,
    item: str = "",
    pool: str = "",
    by: Id | None = None,
) -> Fight:
    attacker = fight[actor]
    if isinstance(attacker, Simple):
        if attribute or safe or charge or adapt or item or pool:
            raise Refusal(f"{attacker.name} attacks with its DR: name only a target and a defence.")
        who = who or [t for enemy, t in simple_attacks.plan(table.ruleset, fight) if enemy == actor]
        targets = _targets(fight, table, actor, who, defence, by)
        blow = Blow(ranged=ranged, magic=magic)
        return simple_attacks.attack(fight, table, actor, targets, defence, blow, modifier)
    targets = _targets(fight, table, actor, who, defence, by)
    if pool:
        if item or attribute:
            raise Refusal("`pool=` is the whole pool: leave out the attribute and `with=`.")
        blow = Blow(spell=True, ranged=ranged, reach=attacker.carries("Reach"))
        base = read_pool(table, attacker, pool)[0]
    else:
        weapon = _item(table, attacker, item) if item else attacker.weapon
        blow = pools.blow_with(attacker, weapon, ranged=ranged)
        base = pools.striking(attacker, blow, attribute)
        if attribute and attacker.attack is not None:
            table.warn(
                f"{attacker.name}'s attack pool is given outright, so {attribute} is unused."
            )
        if len(targets) > 1 + blow.has("Sweeping"):
            table.warn("A weapon strikes one target, or two if it is Sweeping.")
    for trait, is_claimed in (("Charging", charge), ("Versatile", adapt)):
        if is_claimed and not blow.has(trait):
            table.warn(f"{attacker.name}'s weapon is not {trait}, so that adds no die.")
        base = base.plus(Term(trait, is_claimed and blow.has(trait)))
    declared = Attack(
        attacker=actor,
        targets=targets,
        blow=replace(blow, magic=True) if magic else blow,
        pool=base.plus(Term("modifier", modifier)),
        defence=defence,
        safe=safe,
    )
    return attacks.resolve(fight, table, declared)


def grapple(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Id | None = None,
    attribute: str = "",
    defence: Defence | None = None,
    modifier: int = 0,
    safe: bool = False,
    by: Id | None = None,
) -> Fight:
    grappler = character(fight, actor)
    targets = _targets(fight, table, actor, [] if who is None else [who], defence, by)
    blow = replace(pools.blow_with(grappler, None), grapple=True)
    pool = pools.striking(grappler, blow, attribute).plus(Term("modifier", modifier))
    declared = Attack(
        attacker=actor, targets=targets, blow=blow, pool=pool, defence=defence, safe=safe
    )
    return attacks.resolve(fight, table, declared)


def _targets(
    fight: Fight,
    table: Table,
    actor: Id,
    named: Sequence[Id],
    defence: Defence | None,
    by: Id | None,
) -> list[Id]:
    targets = [choose_target(fight, table, actor, one) for one in named or (None,)]
    beaten = [one for one in targets if table.ruleset.is_dead(fight[one])]
    if beaten == targets:
        state = "defeated" if isinstance(fight[beaten[0]], Simple) else "dead"
        raise Refusal(f"{fight[beaten[0]].name} is {state} already.")
    targets = [one for one in targets if one not in beaten]
    if (defence or by) and all(isinstance(fight[one], Simple) for one in targets):
        raise Refusal(f"{fight[targets[0]].name} is a simple enemy, and makes no defence.")
    if by is None:
        return targets
    if len(targets) > 1:
        raise Refusal("An ally steps in for one target: name only one with `by=`.")
    ally = character(fight, choose_target(fight, table, actor, by))
    table.say(ally, " steps in for ", fight[targets[0]])
    return [by]


def _item(table: Table, who: Character, word: str) -> Gear | None:
    if fold(word) in BARE_HANDS:
        return None
    carried = [*who.weapons, *filter(None, [who.shield])]
    if fold(word) == "shield" and who.shield:
        return who.shield
    if matches(word, carried, lambda item: item.name):
        return pick(word, carried, "item", lambda item: item.name)
    library = table.library
    name = pick(word, (*library.names(Weapon), *library.names(Shield)), "weapon or shield")
    table.warn(f"{who.name} carries no {name}.")
    return read_gear(name, Weapon if library.get(Weapon, name) else Shield, library, table.warn)
