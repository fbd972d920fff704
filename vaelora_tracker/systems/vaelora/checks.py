"""Pools that the GM spells out, such as `might+melee+1`, and `check`."""

import re
from collections.abc import Sequence

from msgspec import Struct

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.requests import Part, Term
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, fold, matches, pick, read_number, suggest
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.systems.vaelora import actions, marks, modifying, pools, simple_enemies
from vaelora_tracker.systems.vaelora.exchange import needs
from vaelora_tracker.systems.vaelora.hearing import hear
from vaelora_tracker.systems.vaelora.house_rules import TRAIT_DR
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import (
    ATTRIBUTES,
    CURRENT_NAMES,
    SKILLS,
    Character,
    Fight,
    Simple,
    character,
)

NAMED_SKILLS = (
    "stealth",
    "acrobatics",
    "magic",
    "spirit magic",
    "sleight of hand",
    "improvised weapons",
)
"""Skills that the chapter names in passing. They are 0 on a sheet that lacks them."""

_FRACTIONS = ("half", "rest", "all", "full", "double", "same")
"""Words that speak of some other pool, and would else be taken for a skill."""

_PARTS = re.compile(r"\+|(?=-[0-9])")


class Checking(Struct):
    who: Character
    stats: Sequence[str]
    pool: Pool


def _stat(table: Table, who: Character, word: str) -> str:
    """A name close to a known one is taken for a slip; any other is a skill that they lack."""
    word = {"wits": "wit", **CURRENT_NAMES}.get(fold(word), word)
    own = {fold(name): name for name in (*ATTRIBUTES, *SKILLS, *who.skills)}
    every = {fold(name): name for name in NAMED_SKILLS} | own
    if matches(word, own.values()):
        return pick(word, own.values(), "attribute or skill")
    if fold(word) in _FRACTIONS:
        raise Malformed(f"`{word}` is no pool. Give the dice, as in `3` or `might+melee-2`.")
    if matches(word, every.values()):
        name = pick(word, every.values(), "attribute or skill")
        if alike := [skill for skill in who.skills if fold(skill) in fold(name)]:
            table.warn(f"{who.name} has `{alike[0]}` but no `{name}`, so it counts as 0.")
        return name
    if near := suggest(word, every.values(), cutoff=0.75):
        raise Unknown(f"No attribute or skill is called `{word[:60]}`.{near}")
    table.warn(f"{who.name} has no skill `{check_name(word)}`, so it counts as 0.")
    return word.lower()


def read_pool(fight: Fight, table: Table, roller: Id, text: str) -> tuple[Pool, list[str]]:
    """The pool, and the attributes and skills in it. For a simple enemy, those come to its DR."""
    who, stats, dice = fight[roller], [], 0
    for part in _PARTS.split(plain_minus(text).replace("+-", "-")):
        if not part.strip():
            raise Malformed(f"Cannot read `{text[:60]}` as a pool. Try `might+melee+1`, or `6`.")
        if part.lstrip("-")[:1].isdigit():
            dice += read_number(part, "A number of dice", -limits.DICE, limits.DICE)
        elif isinstance(who, Simple):
            stats.append(part.strip().lower())
        else:
            stats.append(_stat(table, who, part.strip()))
    if not stats:
        return pools.outright("Pool", dice), stats
    if isinstance(who, Simple):
        pool = pools.outright("DR", simple_enemies.dr(fight, who))
    else:
        pool = pools.of_stats(who, stats)
    return pool.plus(Term("modifier", dice)), stats


def make(
    fight: Fight,
    table: Table,
    who: Id,
    pool: Pool,
    says: Sequence[Part],
    words: Sequence[str],
    *,
    goal: int | None = None,
    kind: str = "check",
    tested: Sequence[str] = (),
    matters: bool = True,
    against: Id | None = None,
) -> tuple[Fight, bool]:
    """Roll a check, in which powers take part. With no `goal`, one success passes unremarked.

    `words` holds `save` if it resists something. One that is `against` an enemy is the rules' own.
    """
    least = 1 if goal is None else goal
    said = ("check", *words, *table.chain.at_stake)
    keys = ("check", "save") if "save" in said else ("check",)

    def attempt(fight: Fight) -> tuple[Fight, Decision]:
        roller = fight[who]
        full = pools.made_with(pool, roller, None, said).plus(*modifying.terms(roller, keys, said))
        can_pass = matters and (against is None or full.can_reach(least))
        fight, result = marks.roll(
            fight,
            table,
            who,
            full,
            kind,
            says,
            odds=lambda: needs(full, least),
            tested=tested,
            matters=can_pass,
        )
        is_met = result.successes >= least
        if goal is not None:
            table.judge(who, kind, is_met)
        if goal is not None and against is None:
            verdict = f"{'Success' if is_met else 'Failure'}: {result.successes} against {goal}"
            table.say(verdict, tone="good" if is_met else "note")
        decision = Decision(is_met, abs(result.successes - least))
        return marks.side_effects(fight, table, who, result), decision

    fight, decision = trials.decide(
        fight, table, who, attempt, said, against=against, is_asked_for=against is None
    )
    return fight, decision.won


def resist(
    fight: Fight, table: Table, who: Id, attribute: str, trait: str, enemy: Id
) -> tuple[Fight, bool]:
    """The check that a simple enemy's trait calls for (rule 15)."""
    goal = int(TRAIT_DR.of(fight))
    pool = pools.of_stats(character(fight, who), (attribute,))
    says = (f"{trait}: ", fight[who], f" checks {attribute.title()} against {goal}")
    words = ("save", attribute, trait)
    return make(fight, table, who, pool, says, words, goal=goal, tested=[attribute], against=enemy)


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
    frame = table.chain.frame
    is_among_others = frame or any(len(ids) > 1 for ids in table.names.values())
    roller = fight[who] if is_among_others else character(fight, who)
    if is_among_others and table.ruleset.is_dead(roller) and not (frame and frame.owner == who):
        return fight
    pool, stats = read_pool(fight, table, who, terms)
    pool = pools.hampered(pool, roller, physical="might" in stats or "agility" in stats)
    if isinstance(roller, Character):
        pool = hear(Checking(roller, stats, pool), roller.all_traits).pool
    pool = pool.plus(Term("modifier", modifier))
    if action:
        pool = pools.as_action(pool, roller)
        fight = actions.spend(fight.put(roller.without(*pools.NEXT_ACTION)), table, who, action)
    says = (roller, f" checks {' + '.join(stat.title() for stat in stats) or 'a pool'}")
    is_save = frame is not None and (frame.owner != who or frame.is_repeat)
    words = (*stats, *("save",) * is_save)
    return make(fight, table, who, pool, says, words, goal=difficulty, tested=stats)[0]
