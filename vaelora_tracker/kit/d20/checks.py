"""The commands `check`, `save`, `damage`, `heal` and `drain`."""

import re
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, listed, pick, read_number
from vaelora_tracker.errors import Illegal, Malformed, Unknown
from vaelora_tracker.kit.d20 import conditions, health, rolls, saves
from vaelora_tracker.kit.d20.damage_types import Landed, bare
from vaelora_tracker.kit.d20.game import game_of
from vaelora_tracker.kit.d20.sheet import ABILITIES, SKILLS, SPELLCASTING, Fight
from vaelora_tracker.kit.d20.weapons import Damage, dice_of, is_maximum, with_type
from vaelora_tracker.language.amounts import UNTYPED, Types
from vaelora_tracker.language.shared.harm import dealer, healer, roll_amount, roll_portions
from vaelora_tracker.language.targets import choose_rival
from vaelora_tracker.powers.modifiers import Modifiers

_DC = re.compile(r"(?:\bd[cr]\s*|(?<= ))([0-9]+)\b", re.IGNORECASE)
_EXTRA = re.compile(r"[-+][0-9]+\b")


def _read(text: str, dc: int | None, what: str) -> tuple[str, int, int | None]:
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
    return word, extra, dc


def _tested(word: str, others: Iterable[str], what: str) -> str:
    if fold(word) in ABILITIES:
        return fold(word)
    return pick(word, dict.fromkeys((*ABILITIES, *others)), what, lambda n: ABILITIES.get(n, n))


def _skill(fight: Fight, table: Table, who: Sequence[Id], word: str) -> str:
    """The ability or skill that a word means. At the prompt, a new name is a skill at +0."""
    skills = [*SKILLS, *(skill for one in who for skill in fight[one].skills)]
    if fold(word) == SPELLCASTING:
        return SPELLCASTING
    try:
        return _tested(word, skills, "ability or skill")
    except Unknown:
        is_slip = get_close_matches(
            word.lower(), [*ABILITIES, *ABILITIES.values(), *skills], 1, 0.7
        )
        if is_slip or table.chain.frames or not word.isalpha():
            raise
        return word.lower()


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
    word, extra, dc = _read(what, dc, "ability or skill")
    what = _skill(fight, table, who, word)
    if vs is not None and dc is not None:
        raise Malformed("A check goes against a DC or `vs=` someone, not both.")
    for one in who:
        if what not in (*ABILITIES, *SKILLS) and fight[one].skill_bonus(what) is None:
            table.warn(f"{fight[one].name} has no skill `{what}`, so it is rolled at +0.")
        trial = rolls.check(fight[one], what, unafraid=unafraid)
        trial = rolls.with_sense(fight, trial.ruled(modifier + extra, adv=adv, dis=dis), sense)
        trial = _with_charm(fight, trial, what, on)
        if vs is None:
            fight = rolls.attempt(fight, table, trial, dc)[0]
            continue
        rival = rolls.check(fight[choose_rival(fight, table, one, vs)], what)
        fight, margin = rolls.contest(fight, table, trial, rival)
        fight = game_of(table).after_contest(fight, table, one, vs, margin)
    return fight


def _with_charm(fight: Fight, trial: rolls.Trial, what: str, on: Id | None) -> rolls.Trial:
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
    cover: int = 0,
) -> Fight:
    """Roll saves. With `damage=`, they all come first, and then one damage roll for everyone."""
    word, extra, dc = _read(what, dc, "saving throw")
    what = _tested(word, ("death",), "saving throw")
    if cover and what != "dex":
        raise Malformed("Cover helps only a Dexterity save. With `damage=`, a success halves it.")
    if (type or negates) and not damage:
        raise Malformed("`type=` and `negates` go with `damage=`.")
    if what == "death":
        if damage or dc is not None:
            raise Malformed("A death save takes neither a DC nor damage.")
        return _death_saves(fight, table, who, rolls.ruling(modifier + extra, adv=adv, dis=dis))
    if damage and dc is None:
        raise Malformed("A save against damage needs a DC, as in `dc15`.")
    parts, saved = with_type(damage, type), {}
    public = _faced(table, parts)
    for one in who:
        trial = rolls.save(fight[one], what).against(*(bare(part.type) for part in parts))
        if cover:
            trial = replace(trial, bonus=trial.bonus.joined(Modifiers((Term("cover", cover),))))
        trial = replace(trial.ruled(modifier + extra, adv=adv, dis=dis), public=public)
        fight, saved[one] = rolls.attempt(fight, table, trial, dc)
    caster = dealer(fight, table, who)
    roller = None if caster is None else fight[caster]
    exprs = [dice_of(part.dice) for part in parts]
    rolled = [
        Landed(roll_amount(table, expr, "damage", roller), part.type)
        for expr, part in zip(exprs, parts, strict=True)
    ]
    for one in who if rolled else ():
        evades = what == "dex" and fight[one].evasion and not negates
        if saved[one] and evades:
            table.say(fight[one], " evades it all", tone="good")
        elif not (saved[one] and negates):
            why = "evasion" if evades else "saved" if saved[one] else ""
            fight = _deal(fight, table, one, _halved(rolled, why), exprs)
    return fight


def _faced(table: Table, damage: Sequence[Damage]) -> str:
    """What a player is told that they save against: the types of damage, and known conditions."""
    types = list(dict.fromkeys(bare(part.type) for part in damage if part.type))
    threats = [f"{listed(types)} damage".strip()] if damage else []
    threats += [f"being {w}" for w in table.chain.at_stake if table.library.get(Condition, w)]
    return f"You face {listed(threats)}" if threats else ""


def _halved(parts: Sequence[Landed], why: str) -> Sequence[Landed]:
    return [part.then(why, part.amount // 2) for part in parts] if why else parts


def _deal(
    fight: Fight,
    table: Table,
    who: Id,
    parts: Sequence[Landed],
    dice: Sequence[Expr],
    words: Collection[str] = (),
    nonlethal: bool = False,
) -> Fight:
    victim, source = fight[who], dealer(fight, table, [who])
    fight = health.strike(fight, table, who, parts, source, words=words, nonlethal=nonlethal)
    if source is None or not table.chain.frames:
        return fight
    is_most = is_maximum(dice, sum(part.amount for part in parts))
    return game_of(table).after_power_damage(fight, table, source, victim, is_maximum=is_most)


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
    parts = _halved([Landed(points, type) for points, type in rolled], "half" if half else "")
    dice = [portion.amount for portion in types.portions(amount)]
    for one in who:
        fight = _deal(fight, table, one, parts, dice, ("critical",) if critical else (), nonlethal)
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
    pool: str = "",
) -> Fight:
    health.refuse_the_dead(fight, table, who)
    rolled = roll_portions(fight, table, amount, types, "healing", healer(fight, table, who))
    if named := [type for _, type in rolled if type]:
        raise Malformed(f"`{named[0]}` is left over. Usage: heal WHO AMOUNT [temp]")
    points = sum(points for points, _ in rolled)
    for one in who:
        if temp:
            fight = health.give_temp(fight, table, one, points)
        elif pool:
            fight = _heal_from(fight, table, one, points, pool)
        else:
            fight = health.heal(fight, table, one, points)
    return fight


def _heal_from(fight: Fight, table: Table, target: Id, most: int, pool: str) -> Fight:
    """Heal out of a counter of the actor's, which pays only for what is regained."""
    if table.actor is None:
        raise Illegal(f"Whose `{pool}`? Say who acts, as in `WHO: heal …`.")
    name = pick(pool, fight[table.actor].counters, f"counter of {fight[table.actor].name}")
    counter, before = fight[table.actor].counters[name], fight[target].hp
    fight = health.heal(fight, table, target, min(most, counter.left))
    healer, left = fight[table.actor], counter.left - (fight[target].hp - before)
    table.say(healer, f": {name} {counter.left} → {left}", tone="note")
    return fight.put(
        replace(healer, counters={**healer.counters, name: replace(counter, left=left)})
    )
