"""The commands `check`, `save`, `damage`, `heal` and `drain`."""

import re
from collections.abc import Sequence

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, pick, read_number
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.language.amounts import UNTYPED, Types
from vaelora_tracker.language.shared.harm import dealer, healer, roll_amount, roll_portions
from vaelora_tracker.language.targets import choose_rival
from vaelora_tracker.powers.modifiers import Modifiers
from vaelora_tracker.systems.vala import conditions, d20, health, saves, seismic, weapons
from vaelora_tracker.systems.vala.damage_types import bare
from vaelora_tracker.systems.vala.sheet import ABILITIES, SKILLS, Damage, Fight

_DC = re.compile(r"(?:\bd[cr]\s*|(?<= ))([0-9]+)\b", re.IGNORECASE)
_EXTRA = re.compile(r"[-+][0-9]+\b")


def _read(
    text: str, dc: int | None, others: Sequence[str], what: str
) -> tuple[str, int, int | None]:
    """What is tested, and any modifier and DC that came with it, as in `dex+2 dc 15`."""
    text = plain_minus(text)
    typed = _DC.findall(text)
    if len(typed) + (dc is not None) > 1:
        raise Malformed("The DC is given twice.")
    dc = read_number(typed[0], "The DC") if typed else dc
    extra = sum(read_number(one, "A modifier", -limits.NUMBER) for one in _EXTRA.findall(text))
    word = _EXTRA.sub("", _DC.sub("", text)).strip()
    if not word:
        raise Malformed(f"Which {what}? Name one, as in `dex dc15`.")
    if fold(word) in ABILITIES:
        return fold(word), extra, dc
    names = dict.fromkeys((*ABILITIES, *others))
    return pick(word, names, what, lambda name: ABILITIES.get(name, name)), extra, dc


def check(
    fight: Fight,
    table: Table,
    *,
    who: Sequence[Id],
    what: str,
    dc: int | None = None,
    modifier: int = 0,
    adv: bool = False,
    dis: bool = False,
    sense: str = "",
    unafraid: bool = False,
    on: Id | None = None,
    vs: Id | None = None,
) -> Fight:
    skills = [*SKILLS, *(skill for one in who for skill in fight[one].skills)]
    what, extra, dc = _read(what, dc, skills, "ability or skill")
    if vs is not None and dc is not None:
        raise Malformed("A check goes against a DC or `vs=` someone, not both.")
    for one in who:
        trial = d20.check(fight[one], what, unafraid=unafraid)
        trial = d20.with_sense(fight, trial.ruled(modifier + extra, adv=adv, dis=dis), sense)
        trial = _with_charm(fight, trial, what, on)
        if vs is None:
            fight = d20.attempt(fight, table, trial, dc)[0]
            continue
        rival = d20.check(fight[choose_rival(fight, table, one, vs)], what)
        fight, margin = d20.contest(fight, table, trial, rival)
        fight = seismic.after_contest(fight, table, one, vs, margin)
    return fight


def _with_charm(fight: Fight, trial: d20.Trial, what: str, on: Id | None) -> d20.Trial:
    charmed = [c for c in fight if trial.who in conditions.sources(c, conditions.CHARMED)]
    if on in [c.id for c in charmed]:
        return replace(trial, bonus=trial.bonus.joined(Modifiers(up=("charmer",))))
    if charmed and on is None and SKILLS.get(what, what) == "cha":
        return replace(trial, notes=(*trial.notes, f"advantage if it is `on={charmed[0].tag}`"))
    return trial


def save(
    fight: Fight,
    table: Table,
    *,
    who: Sequence[Id],
    what: str,
    dc: int | None = None,
    modifier: int = 0,
    adv: bool = False,
    dis: bool = False,
    damage: Sequence[Damage] = (),
    type: str = "",
    negates: bool = False,
) -> Fight:
    """With `damage=`, the saves come first, and then one damage roll for them all."""
    what, extra, dc = _read(what, dc, ("death",), "saving throw")
    if (type or negates) and not damage:
        raise Malformed("`type=` and `negates` go with `damage=`.")
    if what == "death":
        if damage or dc is not None:
            raise Malformed("A death save takes neither a DC nor damage.")
        return _death_saves(fight, table, who, d20.ruling(modifier + extra, adv=adv, dis=dis))
    if damage and dc is None:
        raise Malformed("A save against damage needs a DC, as in `dc15`.")
    parts, saved = weapons.typed(damage, type), {}
    for one in who:
        trial = d20.save(fight[one], what).against(*(bare(part.type) for part in parts))
        trial = trial.ruled(modifier + extra, adv=adv, dis=dis)
        fight, saved[one] = d20.attempt(fight, table, trial, dc)
    caster = dealer(fight, table, who)
    roller = None if caster is None else fight[caster]
    rolled = [
        (roll_amount(table, weapons.dice_of(p.dice), "damage", roller), p.type) for p in parts
    ]
    for one in who:
        if rolled and not (saved[one] and negates):
            portions = [(points // (1 + saved[one]), kind) for points, kind in rolled]
            fight = health.strike(fight, table, one, portions, dealer(fight, table, [one]))
    return fight


def _death_saves(fight: Fight, table: Table, who: Sequence[Id], ruling: Modifiers) -> Fight:
    for one in who:
        if fight[one].state != "dying":
            raise Illegal(f"{fight[one].name} is not dying.")
        fight = saves.death_save(fight, table, one, ruling, is_asked_for=True)
    return fight


def damage(
    fight: Fight,
    table: Table,
    *,
    who: Sequence[Id],
    amount: Expr,
    types: Types = UNTYPED,
    half: bool = False,
    critical: str = "",
    nonlethal: bool = False,
) -> Fight:
    rolled = roll_portions(fight, table, amount, types, "damage", dealer(fight, table, who))
    portions = [(points // (1 + half), type) for points, type in rolled]
    for one in who:
        source = dealer(fight, table, [one])
        fight = health.strike(
            fight, table, one, portions, source, critical=bool(critical), nonlethal=nonlethal
        )
    return fight


def drain(fight: Fight, table: Table, *, who: Sequence[Id], amount: Expr) -> Fight:
    points = roll_amount(table, amount, "damage")
    for one in who:
        fight = health.drain(fight, table, one, points, dealer(fight, table, [one]))
    return fight


def heal(
    fight: Fight,
    table: Table,
    *,
    who: Sequence[Id],
    amount: Expr,
    types: Types = UNTYPED,
    temp: bool = False,
) -> Fight:
    rolled = roll_portions(fight, table, amount, types, "healing", healer(fight, table, who))
    if named := [type for _, type in rolled if type]:
        raise Malformed(f"`{named[0]}` is left over. Usage: heal WHO AMOUNT [temp]")
    points = sum(points for points, _ in rolled)
    for one in who:
        if temp:
            fight = fight.put(replace(fight[one], temp=max(fight[one].temp, points)))
            table.say(fight[one], f" has {fight[one].temp} temporary HP", tone="good")
        else:
            fight = health.heal(fight, table, one, points)
    return fight
