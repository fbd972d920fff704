"""From the words of `attack` to its plan: the weapon, the tactics and their price (rule 7)."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec import Struct

from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import matches, suggest
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import Modifiers
from vaelora_tracker.systems.vala import conditions, d20, damage_types, effects, turn, weapons
from vaelora_tracker.systems.vala.attack_plan import AttackPlan, Portion, Wound, summed
from vaelora_tracker.systems.vala.sheet import Attack, Damage, Fight, Fighter

RIPOSTE = die(4)
MELEE_WORDS = ("power", "lunge", "disarm", "opportunity", "riposte")
_USUAL_WORDS = (
    *("ranged", "adv", "dis", "nonlethal", "power", "evasive", "lunge", "disarm"),
    *("offhand", "opportunity", "riposte", "parry", "rollwith", "magic", "silver"),
)
"""Offered when a word is misspelled, and so was taken for an attack's name."""


class Words(Struct, frozen=True, kw_only=True):
    """Everything that may follow `attack WHO`."""

    name: str = ""
    range: str = ""
    distance: str = ""
    adv: bool = False
    dis: bool = False
    modifier: int = 0
    power: bool = False
    evasive: bool = False
    lunge: bool = False
    disarm: bool = False
    offhand: bool = False
    cost: str = ""
    """`opportunity`, `riposte`, `reaction`, `bonus` or `free`; else it is the Attack action."""
    parry: bool = False
    rollwith: bool = False
    take: bool = False
    nonlethal: bool = False
    unafraid: bool = False
    hit: int | None = None
    damage: tuple[Damage, ...] = ()
    type: str = ""
    qualities: frozenset[str] = frozenset()

    @property
    def tactics(self) -> list[str]:
        """Those that belong to the Attack action."""
        return [word for word in ("power", "evasive", "lunge", "disarm") if getattr(self, word)]

    @property
    def melee_only(self) -> list[str]:
        return [word for word in (*self.tactics, self.cost) if word in MELEE_WORDS]


def _with_qualities(who: Fighter, words: Words) -> Words:
    """Take `magic` and its like out of the attack's name, unless they are part of that name."""
    names, qualities = [attack.name for attack in who.attacks], frozenset[str]()
    kept: list[str] = []
    if not words.name or matches(words.name, names):
        return words
    for word in words.name.split():
        found, _ = damage_types.split_qualities(word)
        is_name = matches(" ".join((*kept, word)), names)
        if found and not is_name:
            qualities |= found
        else:
            kept.append(word)
    if not matches(name := " ".join(kept), names):
        qualities, name = damage_types.split_qualities(words.name)
    return replace(words, name=name, qualities=qualities)


def _weapon_for(who: Fighter, words: Words) -> Attack:
    names = [attack.name for attack in who.attacks]
    if words.name and not matches(words.name, names):
        near = suggest(words.name, (*_USUAL_WORDS, *names)) or " `help attack` lists the words."
        raise Unknown(f"`{words.name[:60]}` is no tactic, and no attack of {who.name}'s.{near}")
    ranged = words.range == "ranged" if words.range else None
    wanted = False if ranged is None and words.melee_only else ranged
    attack = weapons.choose(who, words.name, ranged=wanted)
    if words.offhand and not words.name:
        attack = weapons.second_weapon(who, attack)
    if ranged is not None:
        attack = replace(attack, ranged=ranged)
    if words.hit is not None:
        is_made_up = words.damage and not words.name
        attack = replace(attack, hit=words.hit, name="" if is_made_up else attack.name)
    if words.damage:
        return replace(attack, damage=weapons.typed(words.damage, words.type))
    if words.type:
        attack = replace(attack, damage=tuple(replace(d, type=words.type) for d in attack.damage))
    return attack


def lacks_dice(attack: Attack, words: Words) -> bool:
    """The sheet has no weapon, so the damage is whatever is typed, or else a bare fist's."""
    return not attack.damage and not attack.name and words.cost != "riposte"


def _roll_words(attack: Attack, words: Words) -> frozenset[str]:
    types = [part.type for part in attack.damage]
    is_close = words.distance == "close" if words.distance else not attack.ranged
    return frozenset(
        (
            *("attack", attack.name, words.cost, "offhand" * words.offhand),
            *("ranged" if attack.ranged else "melee", "close" if is_close else "far"),
            *(("spell", "magic") if attack.spell else ("weapon",)),
            *map(damage_types.bare, types),
            *damage_types.qualities_of(types),
            *words.qualities,
        )
    )


@dataclass(frozen=True, eq=False)
class Declared:
    """What someone's words mean, whoever the target is."""

    words: Words
    weapon: Attack
    about: frozenset[str]
    """What `only=` and a trigger may ask of the attack."""


def declare(who: Fighter, *, is_magic: bool = False, **typed: Any) -> Declared:
    """`is_magic` if a magical power makes the attack."""
    words = _with_qualities(who, Words(**typed))
    words = replace(words, qualities=words.qualities.union(["magic"] * is_magic))
    weapon = _weapon_for(who, words)
    return Declared(words, weapon, _roll_words(weapon, words))


def _portions(
    fight: Fight, library: Library, who: Fighter, target: Fighter, declared: Declared
) -> tuple[Portion, ...]:
    attack, words, about = declared.weapon, declared.words, declared.about
    type = attack.damage[0].type if attack.damage else words.type or who.type or "bludgeoning"
    dice: dict[str, Expr] = {}
    if words.cost == "riposte":
        dice[type] = RIPOSTE
    elif lacks_dice(attack, words):
        dice[type] = Expr(modifier=1 + who.modifier("str"))
    else:
        for part in attack.damage:
            dice[part.type] = summed(dice.get(part.type, Expr()), weapons.dice_of(part.dice))
    if words.power and dice:
        dice[type] = dice[type].plus(who.modifier("str"))
    extra: dict[str, tuple[tuple[str, Expr], ...]] = {}
    for name, amount, own in (
        () if effects.is_plain(who) else modifiers.extra_harm(fight, who, about)
    ):
        kind = next((one for one in dice if damage_types.bare(one) == own), own) if own else type
        dice[kind] = dice.get(kind, Expr()).plus(amount.modifier)
        if amount.groups:
            extra[kind] = (*extra.get(kind, ()), (name, Expr(amount.groups)))
    qualities = words.qualities.union(damage_types.qualities_of(dice), ["magic"] * attack.spell)
    scale = partial(damage_types.scale, library, target, qualities=qualities)
    return tuple(Portion(expr, t, scale(t), extra.get(t, ())) for t, expr in dice.items())


def defended(wound: Wound, target: Fighter, *, parry: bool, rollwith: bool) -> Wound:
    return wound._replace(
        parry=max(target.modifier("dex"), 0) * parry, rolls_with=target.level if rollwith else None
    )


def _from_target(fight: Fight, target: Fighter, about: frozenset[str]) -> Modifiers:
    """Their `against=`. Nobody rolls a defence, so its dice and edge count against the attack."""
    if effects.is_plain(target):
        return modifiers.NONE
    _, dice, up, down = modifiers.of(fight, target, "defence", about)
    against = tuple(
        (name, Expr(tuple(g._replace(sign=-g.sign) for g in expr.groups), -expr.modifier))
        for name, expr in dice
    )
    return modifiers.of(fight, target, "against", about).joined(Modifiers((), against, down, up))


def plan(
    fight: Fight, library: Library, who: Fighter, target: Fighter, declared: Declared
) -> AttackPlan:
    attack, words, about = declared.weapon, declared.words, declared.about
    if attack.hit is None:
        terms = [d20.ability_term(who, "dex" if attack.ranged else "str")]
    else:
        terms = [Term(attack.name or "to hit", attack.hit)]
    terms += [Term("Power Attack", -2)] * words.power + [Term("Evasive Attack", -2)] * words.evasive
    is_crowded = attack.ranged and "close" in about and not effects.incapacitating(fight, target)
    bonus = (
        Modifiers(tuple(terms), down=("shooting within 5 feet",) * is_crowded)
        .joined(conditions.on_roll(fight, who, "attack", about, unafraid=words.unafraid))
        .joined(conditions.between(who, target))
        .joined(_from_target(fight, target, about), "target ")
        .joined(d20.ruling(words.modifier, adv=words.adv, dis=words.dis))
    )
    wound = Wound(_portions(fight, library, who, target, declared), words.offhand)
    armour = tuple(conditions.armour(fight, target, None if attack.spell else who.id, about))
    return AttackPlan(
        bonus=bonus,
        expr=d20.expr_of(bonus),
        armour=armour,
        ac=total(armour),
        sure_critical=effects.sure_critical(fight, target, about),
        wound=defended(wound, target, parry=words.parry, rollwith=words.rollwith),
    )


def object_to(table: Table, who: Fighter, target: Fighter, attack: Attack, words: Words) -> None:
    """Warn of each rule that the attack bends."""
    if words.take and (words.parry or words.rollwith):
        raise Malformed("`take` is the choice of no reaction, and cannot go with one.")
    if target.state == "dead":
        table.warn(f"{target.name} is dead already.")
    if who.statuses and target.id in conditions.sources(who, conditions.CHARMED):
        table.warn(f"{who.name} is charmed by {target.name}, and cannot attack them.")
    if who.statuses and who.has(conditions.DISARMED) and not attack.spell:
        table.warn(f"{who.name} is disarmed; `interact` picks the weapon up.")
    if words.offhand and who.offhand is None:
        table.warn(f"{who.name} has no second weapon; `set {who.tag} offhand=1d6` gives one.")
    if words.cost == "opportunity" and target.has(conditions.DISENGAGED):
        table.warn(f"{target.name} has disengaged, and provokes no opportunity attack.")
    if words.cost == "riposte" and target.id not in who.missed_by:
        table.warn(f"{target.name} has not just missed {who.name} in melee.")
    if attack.ranged or attack.spell:
        for word in words.melee_only:
            table.warn(f"`{word}` needs a melee weapon attack.")
    if attack.ranged and words.parry:
        table.warn("Parry works only against a melee attack.")
    if words.rollwith and not is_punch(attack):
        table.warn("Roll with a Punch works only against a bludgeoning melee weapon.")
    if words.cost and words.tactics:
        table.warn(f"`{words.tactics[0]}` goes only with the Attack action on one's own turn.")


def is_punch(attack: Attack) -> bool:
    is_blunt = not attack.damage or any(
        damage_types.bare(d.type) in ("", "bludgeoning") for d in attack.damage
    )
    return is_blunt and not attack.ranged and not attack.spell


def pay(fight: Fight, table: Table, actor: Id, target: Fighter, words: Words) -> Fight:
    if words.cost == "free":
        return fight
    if words.cost or target.has(conditions.SURROUNDED):
        return turn.spend(fight, table, actor, "bonus" if words.cost == "bonus" else "reaction")
    return turn.spend_attack(fight, table, actor, offhand=words.offhand)


def _use_up(fight: Fight, table: Table, actor: Id, target: Id, about: frozenset[str]) -> Fight:
    fight = modifiers.use_up(fight, table, actor, ("attack", "dice", "hit"), about)
    fight = modifiers.use_up(fight, table, target, ("against", "defence", "ac"), about)
    who = fight[actor].without(conditions.HIDING)
    who = conditions.spend(who, conditions.FEINTING, target)
    who = conditions.spend(who, conditions.ASSISTED, target, None)
    if who is not fight[actor]:
        fight = fight.put(who)
    if conditions.is_opening(who, fight[target]):
        fight = fight.put(fight[target].without(conditions.DISTRACTED))
    return fight


def commit(
    fight: Fight, table: Table, actor: Id, target: Id, words: Words, about: frozenset[str]
) -> Fight:
    """Use up what waited for this roll, and take on what its tactics leave behind, hit or miss."""
    who = fight[actor]
    if who.statuses or fight[target].statuses:
        fight = _use_up(fight, table, actor, target, about)
        who = fight[actor]
    if words.cost == "riposte":
        fight = fight.put(replace(who, missed_by=tuple(c for c in who.missed_by if c != target)))
    if words.evasive:
        table.say(who, " has +2 AC against ", fight[target], " until their next turn", tone="note")
        status = Status(name=conditions.EVASIVE, until="start", source=target)
        fight = conditions.adopt(fight, table, actor, status)
    if words.lunge:
        table.say(who, " lunges 5 feet further: −2 AC until their next turn", tone="note")
        status = Status(name=conditions.LUNGING, until="start")
        fight = conditions.adopt(fight, table, actor, status)
    return fight
