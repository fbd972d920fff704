"""From the words of `attack` to a blow: the weapon, the tactics and their price (rule 7)."""

from dataclasses import dataclass

from vaelora_tracker.core.fight import Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.library import Library
from vaelora_tracker.core.requests import Term
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import matches, suggest
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.errors import Refusal
from vaelora_tracker.systems.vala import conditions, d20, damage_types, turn, weapons
from vaelora_tracker.systems.vala.blow import Blow, Portion, Wound
from vaelora_tracker.systems.vala.sheet import Attack, Damage, Fight, Fighter

RIPOSTE = die(4)
_USUAL_WORDS = (
    *("ranged", "adv", "dis", "nonlethal", "power", "evasive", "lunge", "disarm"),
    *("offhand", "opportunity", "riposte", "parry", "rollwith", "magic", "silver"),
)
"""Offered when a word is misspelled, and so was taken for an attack's name."""


@dataclass(frozen=True, kw_only=True)
class Words:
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
        needs_melee = ("power", "lunge", "disarm", "opportunity", "riposte")
        return [word for word in (*self.tactics, self.cost) if word in needs_melee]


def with_qualities(who: Fighter, words: Words) -> Words:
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


def weapon_for(who: Fighter, words: Words) -> Attack:
    names = [attack.name for attack in who.attacks]
    if words.name and not matches(words.name, names):
        near = suggest(words.name, (*_USUAL_WORDS, *names)) or " `help attack` lists the words."
        raise Refusal(f"`{words.name[:60]}` is no tactic, and no attack of {who.name}'s.{near}")
    ranged = words.range == "ranged" if words.range else None
    wanted = False if ranged is None and words.melee_only else ranged
    attack = weapons.choose(who, words.name, ranged=wanted)
    if words.offhand and not words.name:
        attack = weapons.second_weapon(who, attack)
    if ranged is not None:
        attack = replace(attack, ranged=ranged)
    if words.hit is not None:
        attack = replace(attack, hit=words.hit)
    if words.damage:
        return replace(attack, damage=weapons.typed(words.damage, words.type))
    if words.type:
        attack = replace(attack, damage=tuple(replace(d, type=words.type) for d in attack.damage))
    return attack


def lacks_dice(attack: Attack, words: Words) -> bool:
    """The sheet has no weapon, so the damage is whatever is typed, or else a bare fist's."""
    return not attack.damage and not attack.name and words.cost != "riposte"


def _portions(
    library: Library, who: Fighter, target: Fighter, attack: Attack, words: Words
) -> tuple[Portion, ...]:
    type = attack.damage[0].type if attack.damage else words.type or who.type or "bludgeoning"
    dice: dict[str, Expr] = {}
    if words.cost == "riposte":
        dice[type] = RIPOSTE
    elif lacks_dice(attack, words):
        dice[type] = Expr(modifier=1 + who.modifier("str"))
    else:
        for part in attack.damage:
            earlier, expr = dice.get(part.type, Expr()), weapons.dice_of(part.dice)
            dice[part.type] = Expr(earlier.groups + expr.groups, earlier.modifier + expr.modifier)
    if words.power and dice:
        dice[type] = dice[type].plus(who.modifier("str"))
    qualities = words.qualities.union(damage_types.qualities_of(dice), ["magic"] * attack.spell)
    return tuple(
        Portion(expr, type, damage_types.scale(library, target, type, qualities))
        for type, expr in dice.items()
    )


def defended(wound: Wound, target: Fighter, *, parry: bool, rollwith: bool) -> Wound:
    return wound._replace(
        parry=max(target.modifier("dex"), 0) * parry, rolls_with=target.level if rollwith else None
    )


def blow_for(
    fight: Fight, library: Library, who: Fighter, target: Fighter, attack: Attack, words: Words
) -> Blow:
    if attack.hit is None:
        terms = [d20.ability_term(who, "dex" if attack.ranged else "str")]
    else:
        terms = [Term(attack.name or "to hit", attack.hit)]
    terms += [Term("Power Attack", -2)] * words.power + [Term("Evasive Attack", -2)] * words.evasive
    near = words.distance == "close" if words.distance else not attack.ranged
    slant = conditions.attack_slant(fight, who, target, near, words.unafraid)
    if attack.ranged and near and not conditions.among(target, conditions.INCAPACITATING):
        slant = slant._replace(down=(*slant.down, "shooting within 5 feet"))
    wound = Wound(_portions(library, who, target, attack, words), words.offhand)
    return Blow(
        terms=d20.with_extra(terms + conditions.roll_terms(who), words.modifier),
        slant=slant.ruled(adv=words.adv, dis=words.dis),
        armour=tuple(conditions.armour(target, None if attack.spell else who.id)),
        sure_critical=conditions.sure_critical(target, near),
        wound=defended(wound, target, parry=words.parry, rollwith=words.rollwith),
    )


def object_to(table: Table, who: Fighter, target: Fighter, attack: Attack, words: Words) -> None:
    """Warn of each rule that the attack bends."""
    if words.take and (words.parry or words.rollwith):
        raise Refusal("`take` is the choice of no reaction, and cannot go with one.")
    if target.state == "dead":
        table.warn(f"{target.name} is dead already.")
    if target.id in conditions.sources(who, "charmed"):
        table.warn(f"{who.name} is charmed by {target.name}, and cannot attack them.")
    if who.has(conditions.DISARMED) and not attack.spell:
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


def pay(fight: Fight, table: Table, actor: Id, target: Id, words: Words) -> Fight:
    if words.cost == "free":
        return fight
    if words.cost or fight[target].has(conditions.SURROUNDED):
        return turn.spend(fight, table, actor, "bonus" if words.cost == "bonus" else "reaction")
    return turn.spend_attack(fight, table, actor, offhand=words.offhand)


def commit(fight: Fight, table: Table, actor: Id, target: Id, words: Words) -> Fight:
    """Use up what waited for this roll, and take on what its tactics leave behind, hit or miss."""
    who = fight[actor].without(conditions.HIDING)
    who = conditions.spend(who, conditions.FEINTING, target)
    who = conditions.spend(who, conditions.ASSISTED, target, None)
    if words.cost == "riposte":
        who = replace(who, missed_by=tuple(one for one in who.missed_by if one != target))
    fight = fight.put(who)
    if conditions.is_opening(who, fight[target]):
        fight = fight.put(fight[target].without(conditions.DISTRACTED))
    if words.evasive:
        table.say(who, " has +2 AC against ", fight[target], " until their next turn", tone="note")
        status = Status(name=conditions.EVASIVE, until="start", source=target)
        fight = conditions.adopt(fight, table, actor, status)
    if words.lunge:
        table.say(who, " lunges 5 feet further: −2 AC until their next turn", tone="note")
        status = Status(name=conditions.LUNGING, until="start")
        fight = conditions.adopt(fight, table, actor, status)
    return fight
