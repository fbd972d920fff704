"""The verbs `attack` and `grapple`, which turn their words into an attack for the pipeline."""

from collections.abc import Mapping, Sequence

from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, matches, pick
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.kit.attack import resolve
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.language.tokens import quote, unquote
from vaelora_tracker.systems.vaelora import effects, pools, simple_attacks
from vaelora_tracker.systems.vaelora.attacks import Armed, PoolAttack
from vaelora_tracker.systems.vaelora.checks import read_pool
from vaelora_tracker.systems.vaelora.content import Shield, Weapon
from vaelora_tracker.systems.vaelora.defences import UNDEFENDED
from vaelora_tracker.systems.vaelora.gear import Gear, read_gear
from vaelora_tracker.systems.vaelora.marks import Mark
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Simple, character
from vaelora_tracker.systems.vaelora.simple_attacks import SimpleAttack
from vaelora_tracker.systems.vaelora.strikes import strike_with

BARE_HANDS = ("none", "unarmed")


def attack(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Sequence[Id] = (),
    attribute: str = "",
    defence: str = "",
    modifier: int = 0,
    safe: bool = False,
    charge: bool = False,
    adapt: bool = False,
    magic: bool = False,
    ranged: bool = False,
    undefended: bool = False,
    item: str = "",
    pool: str = "",
    half: str = "",
    marks: Sequence[Mark] = (),
    type: str = "",
    by: Id | None = None,
) -> Fight:
    attacker = fight[actor]
    claimed = [word for word, is_said in (("charge", charge), ("adapt", adapt)) if is_said]
    flags = {"magic": magic or "magic" in table.chain.at_stake, UNDEFENDED: undefended}
    said = (*[word for word, is_said in flags.items() if is_said], *claimed)
    if type:
        said += (type.lower(),)
    if undefended and defence and not defence.startswith("soak"):
        table.warn("This attack allows no active defence.")
    if isinstance(attacker, Simple) and not (pool and table.chain.frames):
        if (
            attribute
            or safe
            or claimed
            or item
            or pool
            or half
            or (marks and not table.chain.frames)
        ):
            raise Illegal(f"{attacker.name} attacks with its DR: name only a target and a defence.")
        if not who:
            planned = simple_attacks.plan(table.ruleset, fight)
            who = [intent.target.id for intent in planned if intent.enemy.id == actor]
        targets = _targets(fight, table, actor, who, defence, by)
        made = SimpleAttack(fight, actor, targets, defence, modifier, ranged=ranged, said=said)
        return resolve(fight, table, made)
    if actor == SCENE and not pool.lstrip("+-")[:1].isdigit():
        raise Malformed("The scene has no sheet: give its dice, as in `pool=7`.")
    if half and len(who) == 2 and table.chain.frames:
        who = who[:1] if half == "up" else who[1:]
    targets = _targets(fight, table, actor, who, defence, by)
    if pool and (item or attribute):
        raise Malformed("`pool=` is the whole pool: leave out the attribute and `with=`.")
    if attribute and isinstance(attacker, Character) and attacker.attack is not None:
        table.say(
            attacker, f"'s attack pool is given outright, so {attribute} is unused", tone="note"
        )

    def arm(fight: Fight) -> Armed:
        if pool:
            strike = strike_with(fight[actor], None, ranged=ranged, spell=True, said=said)
            base = read_pool(fight, table, actor, pool)[0]
        else:
            one = character(fight, actor)
            weapon = _item(table, one, item) if item else one.weapon
            strike = strike_with(one, weapon, ranged=ranged, said=said)
            base = pools.striking(one, strike, attribute)
            if len(targets) > 1 + bool(strike.sweeps):
                most = "two targets" if strike.sweeps else "one target"
                table.warn(f"{one.name}'s weapon strikes only {most} at a time.")
        for word in claimed:
            if not effects.waits_for(fight[actor], word, strike.traits):
                table.warn(f"{attacker.name}'s weapon gains no die from `{word}`.")
        base = pools.halved(base, half) if half else base
        return Armed(strike, base.plus(Term("modifier", modifier)), marks)

    return resolve(
        fight, table, PoolAttack(fight, actor, targets, arm, defence=defence, is_safe=safe)
    )


def grapple(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Id | None = None,
    attribute: str = "",
    defence: str = "",
    modifier: int = 0,
    safe: bool = False,
    marks: Sequence[Mark] = (),
    by: Id | None = None,
) -> Fight:
    if actor == SCENE:
        raise Malformed("The scene has no sheet to grapple with: use `attack` with `pool=`.")
    character(fight, actor)
    targets = _targets(fight, table, actor, [] if who is None else [who], defence, by)

    def arm(fight: Fight) -> Armed:
        grappler = character(fight, actor)
        strike = strike_with(grappler, None, grapple=True)
        pool = pools.striking(grappler, strike, attribute).plus(Term("modifier", modifier))
        return Armed(strike, pool, marks)

    return resolve(
        fight, table, PoolAttack(fight, actor, targets, arm, defence=defence, is_safe=safe)
    )


def named_attacks(who: Character, words: Sequence[str]) -> Mapping[str, str]:
    """Each weapon, and bare hands. The first is the one that `attack` takes with these words."""
    keys = {fold(word.partition("=")[0]): word.partition("=")[2] for word in words if "=" in word}
    names = [item.name for item in (who.weapon, *who.weapons, who.shield) if item]
    names.insert(0 if who.weapon is None else len(names), "Unarmed")
    named = {name: f"with={quote(name)}" for name in names}
    if not keys.keys() & {"pool", "with"}:
        return named
    meant = matches(unquote(keys["with"]), named) if "with" in keys else []
    return ({meant[0]: named[meant[0]]} if len(meant) == 1 else {"": ""}) | named


def _targets(
    fight: Fight,
    table: Table,
    actor: Id,
    named: Sequence[Id],
    defence: str,
    by: Id | None,
) -> list[Id]:
    targets = [choose_target(fight, table, actor, one) for one in named or (None,)]
    beaten = [one for one in targets if table.ruleset.is_dead(fight[one])]
    if beaten == targets:
        state = "defeated" if isinstance(fight[beaten[0]], Simple) else "dead"
        raise Illegal(f"{fight[beaten[0]].name} is {state} already.")
    targets = [one for one in targets if one not in beaten]
    is_idle = (defence and not table.chain.frames) or by
    if is_idle and all(isinstance(fight[one], Simple) for one in targets):
        raise Illegal(f"{fight[targets[0]].name} is a simple enemy, and makes no defence.")
    if by is None:
        return targets
    if len(targets) > 1:
        raise Malformed("An ally steps in for one target: name only one with `by=`.")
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
    if fold(word) == "shield":
        if who.weapons and who.block is None:
            table.warn(f"{who.name} has no shield.")
        return Gear(name="Shield")
    library = table.library
    name = pick(word, (*library.names(Weapon), *library.names(Shield)), "weapon or shield")
    table.warn(f"{who.name} carries no {name}.")
    return read_gear(name, Weapon if library.get(Weapon, name) else Shield, library, table.warn)
