"""Pools that the GM spells out, such as `might+melee+1`, and `check`."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.requests import Part, Term
from vaelora_tracker.engine.stakes import Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import (
    check_name,
    counted,
    fold,
    matches,
    pick,
    read_number,
    suggest,
)
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.kit import check as kit
from vaelora_tracker.systems.vaelora import actions, effects, pools, simple_enemies
from vaelora_tracker.systems.vaelora.hooks import run_traits
from vaelora_tracker.systems.vaelora.house_rules import TRAIT_DR
from vaelora_tracker.systems.vaelora.marks import Mark
from vaelora_tracker.systems.vaelora.odds import needs
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.rolls import PoolContest
from vaelora_tracker.systems.vaelora.sheet import (
    ATTRIBUTES,
    CURRENT_NAMES,
    SKILLS,
    Character,
    Fight,
    Fighter,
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
    "tactics",
    "alchemy",
    "attune",
    "throwing",
)
"""Skills that the chapter or the ability trees name. They are 0 on a sheet that lacks them."""

_FRACTIONS = ("half", "rest", "all", "full", "double", "same")
"""Words that speak of some other pool, and would else be taken for a skill."""

_PARTS = re.compile(r"\+|(?=-[0-9])")


class Checking(Struct):
    """The hook for the pool of a `check`, run for all the roller's traits."""

    who: Character
    stats: Sequence[str]
    pool: Pool


def _stat(table: Table, who: Character, word: str) -> str:
    """The attribute or skill that a word means. A near miss is refused, and any other warns."""
    word = {"wits": "wit", **CURRENT_NAMES}.get(fold(word), word)
    if word in ATTRIBUTES or word in who.skills:
        return word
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
        raise Unknown(f"No attribute or skill is called `{word[:60]}`.{near}")
    table.warn(f"{who.name} has no skill `{check_name(word)}`, so it counts as 0.")
    return word.lower()


def read_pool(fight: Fight, table: Table, roller: Id, text: str) -> tuple[Pool, list[str]]:
    """Return the pool, and the attributes and skills in it. `might|agility` is the higher one.

    For a simple enemy, those come to its DR.
    """
    who, stats, dice = fight[roller], [], 0
    for part in _PARTS.split(plain_minus(text).replace("+-", "-")):
        if not part.strip():
            raise Malformed(f"Cannot read `{text[:60]}` as a pool. Try `might+melee+1`, or `6`.")
        if part.lstrip("-")[:1].isdigit():
            dice += read_number(part, "A number of dice", -limits.DICE, limits.DICE)
        elif fold(part) in _FRACTIONS and not (isinstance(who, Character) and who.given(part)):
            raise Malformed(
                f"`{part}` is no pool. Give the dice, as in `3`; an attack takes `half=down`."
            )
        elif isinstance(who, Simple):
            stats.append(part.strip().lower())
        else:
            options = [_stat(table, who, word.strip()) for word in part.split("|")]
            stats.append(max(options, key=who.score))
    if not stats:
        return pools.outright("Pool", dice), stats
    if isinstance(who, Simple):
        pool = pools.outright("DR", simple_enemies.dr(fight, who))
    else:
        pool = pools.of_stats(who, stats)
    return pool.plus(Term("modifier", dice)), stats


class PoolCheck(PoolContest, kit.Check[Fighter]):
    """A pool against a number of successes. With no `goal`, one passes unremarked."""

    margin_counts = False

    def __init__(
        self,
        who: Id,
        pool: Pool,
        says: Sequence[Part],
        words: Sequence[str],
        *,
        goal: int | None = None,
        kind: str = "check",
        marks: Sequence[Mark] = (),
        matters: bool = True,
        against: Id | None = None,
        **wording: Any,
    ) -> None:
        """`words` holds `save` if it resists something. A trait's check is `against` its enemy."""
        super().__init__(who, ("check", *words), opponent=against, is_asked_for=against is None)
        self.pool, self.says, self.kind, self.marks, self.wording = pool, says, kind, marks, wording
        self.goal, self.least, self.matters = goal, 1 if goal is None else goal, matters

    def roll(self, fight: Fight, table: Table) -> Fight:
        who, words = fight[self.tester], self.words
        keys = ("check", "save") if "save" in words else ("check",)
        pool = pools.with_marks(self.pool, who, (), words, own=self.marks)
        pool = pools.with_marks(pool, who, effects.granted(who, words), words, can_hit=False)
        pool = pool.plus(*effects.terms(who, keys, words))
        self.results = []
        return self.roll_pool(
            fight,
            table,
            who.id,
            pool,
            self.kind,
            self.says,
            words,
            matters=self.matters and (self.is_asked_for or pool.can_reach(self.least)),
            odds=lambda: needs(pool, self.least),
            **self.wording,
        )[0]

    def judge(self, fight: Fight) -> Decision:
        successes = self.results[0].successes
        return Decision(successes >= self.least, abs(successes - self.least), goal=self.least)

    def tell(self, fight: Fight, table: Table, decision: Decision) -> Fight:
        result = self.results[0]
        result.ask(table, result.wanted(is_hit=True))
        if self.goal is not None:
            table.judge(self.tester, self.kind, decision.won)
        if self.goal is not None and self.is_asked_for:
            verdict = "Success" if decision.won else "Failure"
            text = f"{verdict}: {result.successes} against {self.goal}"
            table.say(text, tone="good" if decision.won else "note")
        return self.apply_marks(fight, table)


def passes(fight: Fight, table: Table, check: PoolCheck) -> tuple[Fight, bool]:
    fight, decision = kit.resolve(fight, table, check)
    return fight, decision.won


def resist(
    fight: Fight, table: Table, who: Id, attribute: str, trait: str, enemy: Id, stake: str
) -> tuple[Fight, bool]:
    """Make the check that a simple enemy's trait calls for (rule 15), with this at `stake`."""
    goal = int(TRAIT_DR.of(fight))
    check = PoolCheck(
        who,
        pools.of_stats(character(fight, who), (attribute,)),
        (f"{trait}: ", fight[who], f" checks {attribute.title()} against {goal}"),
        ("save", attribute, trait),
        goal=goal,
        against=enemy,
        tested=[attribute],
        public=f"You face {stake}, and need {counted(goal, 'success', 'successes')} to resist",
        cause=trait,
    )
    return passes(fight, table, check)


def check(
    fight: Fight,
    table: Table,
    *,
    who: Id,
    terms: str,
    difficulty: int | None = None,
    action: actions.Action | None = None,
    modifier: int = 0,
    marks: Sequence[Mark] = (),
) -> Fight:
    frame = table.chain.frame
    is_among_others = frame or any(len(ids) > 1 for ids in table.names.values())
    roller = fight[who] if is_among_others else character(fight, who)
    if is_among_others and table.ruleset.is_dead(roller) and not (frame and frame.owner == who):
        return fight
    pool, stats = read_pool(fight, table, who, terms)
    pool = pools.hampered(pool, roller, physical="might" in stats or "agility" in stats)
    if isinstance(roller, Character):
        pool = run_traits(Checking(roller, stats, pool), roller.all_traits).pool
    pool, words = pool.plus(Term("modifier", modifier)), [*stats]
    if actions.is_action(table, who, is_paid=action is not None):
        pool, words = pools.as_action(pool, roller), [*words, "action"]
        fight = fight.put(roller.without(*pools.NEXT_ACTION))
    if action:
        fight = actions.spend(fight, table, who, action)
    if frame and (frame.owner != who or frame.is_repeat):
        words.append("save")
    says = (roller, f" checks {' + '.join(stat.title() for stat in stats) or 'a pool'}")
    made = PoolCheck(who, pool, says, words, goal=difficulty, marks=marks, tested=stats)
    return passes(fight, table, made)[0]
