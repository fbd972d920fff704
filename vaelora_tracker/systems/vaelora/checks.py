"""Pools that the GM spells out, such as `might+melee+1`, and `check`."""

import re

from vaelora_tracker import limits
from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Term
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import check_name, fold, matches, pick, read_number, suggest
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.errors import Refusal
from vaelora_tracker.systems.vaelora import actions, marks, pools
from vaelora_tracker.systems.vaelora.exchange import needs
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import ATTRIBUTES, SKILLS, Character, Fight, character

NAMED_SKILLS = (
    "stealth",
    "acrobatics",
    "magic",
    "spirit magic",
    "sleight of hand",
    "improvised weapons",
)
"""Skills that the chapter names in passing. They are 0 on a sheet that lacks them."""

_PARTS = re.compile(r"\+|(?=-[0-9])")


def _stat(table: Table, who: Character, word: str) -> str:
    """A name close to a known one is taken for a slip; any other is a skill that they lack."""
    word = "wit" if fold(word) == "wits" else word
    own = {fold(name): name for name in (*ATTRIBUTES, *SKILLS, *who.skills)}
    every = {fold(name): name for name in NAMED_SKILLS} | own
    if matches(word, own.values()):
        return pick(word, own.values(), "attribute or skill")
    if matches(word, every.values()):
        name = pick(word, every.values(), "attribute or skill")
        if alike := [skill for skill in who.skills if fold(skill) in fold(name)]:
            table.warn(f"{who.name} has `{alike[0]}` but no `{name}`, so it counts as 0.")
        return name
    if near := suggest(word, every.values(), cutoff=0.75):
        raise Refusal(f"No attribute or skill is called `{word[:60]}`.{near}")
    table.warn(f"{who.name} has no skill `{check_name(word)}`, so it counts as 0.")
    return word.lower()


def read_pool(table: Table, who: Character, text: str) -> tuple[Pool, list[str]]:
    """The pool, and the attributes and skills in it."""
    stats, dice = [], 0
    for part in _PARTS.split(plain_minus(text).replace("+-", "-")):
        if not part.strip():
            raise Refusal(f"Cannot read `{text[:60]}` as a pool. Try `might+melee+1`, or `6`.")
        if part.lstrip("-")[:1].isdigit():
            dice += read_number(part, "A number of dice", -limits.DICE, limits.DICE)
        else:
            stats.append(_stat(table, who, part.strip()))
    if not stats:
        return pools.outright("Pool", dice), stats
    return pools.of_stats(who, stats).plus(Term("modifier", dice)), stats


def check(
    fight: Fight,
    table: Table,
    *,
    who: Id,
    terms: str,
    difficulty: int | None = None,
    action: actions.Action | None = None,
    modifier: int = 0,
) -> Fight:
    roller = character(fight, who)
    pool, stats = read_pool(table, roller, terms)
    pool = pools.hampered(pool, roller, physical="might" in stats or "agility" in stats)
    if roller.armor and roller.carries("Noisy") and "stealth" in map(fold, stats):
        pool = pool.plus(Term("Noisy", -roller.armor.dice))
    if roller.carries("Flexible") and "agility" in stats:
        pool = replace(pool, notes=(*pool.notes, "Flexible: no penalty from armour"))
    pool = pool.plus(Term("modifier", modifier))
    if action:
        pool = pools.as_action(pool, roller)
        fight = actions.spend(fight.put(roller.without(*pools.NEXT_ACTION)), table, who, action)
    says = (roller, f" checks {' + '.join(stat.title() for stat in stats) or 'a pool'}")
    fight, result = marks.roll(
        fight, table, who, pool, "check", says, odds=lambda: needs(pool, difficulty or 1)
    )
    if difficulty is not None:
        is_met = result.successes >= difficulty
        table.judge(who, "check", is_met)
        verdict = f"{'Success' if is_met else 'Failure'}: {result.successes} against {difficulty}"
        table.say(verdict, tone="good" if is_met else "note")
    return fight
