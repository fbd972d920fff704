"""Whom a power is aimed at, as far as its text and its name tell."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.language.tokens import quote, tokenize, unquote
from vaelora_tracker.powers import outline
from vaelora_tracker.powers.steps import command_of
from vaelora_tracker.powers.text import Power, read_power

AREA = 3
"""How many an area catches, unless it has a term such as `2 targets`. There is no map."""

_GROUP = re.compile(r"\b(?:enemies|allies|party|foes)\b|@", re.IGNORECASE)
_AREA_NAME = re.compile(
    r"breath|ball\b|cone|burst|storm|wave|(?<!leg )sweep|nova|cloud|swarm|spray|bomb|shatter"
    r"|lightning bolt|burning hands|chain lightning|quake|whirl|volley",
    re.IGNORECASE,
)
_AREA_TEXT = re.compile(
    r"\b(?:cone|radius|sphere|cube|cylinder|emanation|line|area|each creature)\b", re.IGNORECASE
)
_ONE_TEXT = re.compile(r"\bone (?:creature|target)\b", re.IGNORECASE)
_READS_COUNTERS = re.compile(r"\bif [^:]*[0-9]:|<")
_OWN_HEALTH = re.compile(r"\bheal self\b|\bself (?:is |not )*(?:bloodied|wounded)\b", re.IGNORECASE)
_MINDS_HEALTH = re.compile(r"\b(?:heal|bloodied|wounded|down|dying|stabilize)\b", re.IGNORECASE)


class Reach(NamedTuple):
    power: Power
    text: str
    use: str
    """The command, without its targets."""
    targets: int
    """How many are named; 0 if it takes none."""
    is_for_friends: bool
    has_bystanders: bool
    """It reaches a whole group, named or not."""
    minds_health: bool
    """What it does depends on how hurt another is."""
    minds_own_health: bool
    reads_counters: bool
    acts: bool
    """It has a step other than `say`."""
    includes: tuple[str, ...]
    """The owner's other powers that it uses, come what may."""


@lru_cache(maxsize=4096)
def reach_of(ruleset: Ruleset[Any], name: str, text: str) -> Reach:
    power = read_power(text)
    steps = [step for step in power.steps if step.verb not in ("say", "like")]
    is_aimed = outline.needs_target(ruleset, power)
    return Reach(
        power,
        text.lower(),
        f"use {quote(name)}",
        is_aimed and (power.targets or (AREA if _is_area(ruleset, name, power) else 1)),
        is_aimed and outline.helps(ruleset, power),
        any(_GROUP.search(step.line) for step in steps),
        any(_MINDS_HEALTH.search(_OWN_HEALTH.sub("", str(step))) for step in steps),
        any(_OWN_HEALTH.search(str(step)) for step in steps),
        any(_READS_COUNTERS.search(str(step)) for step in steps),
        bool(steps),
        tuple(
            unquote(tokenize(s.line)[1].raw) for s in steps if s.verb == "use" and not s.branches
        ),
    )


def _is_area(ruleset: Ruleset[Any], name: str, power: Power) -> bool:
    """Its name or a `say` step tells so, or else it is limited and its harm allows a save."""
    told = " ".join(step.line for step in power.steps if step.verb == "say")
    if _ONE_TEXT.search(told):
        return False
    if outline.helps(ruleset, power):
        return name.lower().startswith("mass ") or bool(_AREA_TEXT.search(told))
    if _AREA_NAME.search(name) or _AREA_TEXT.search(told):
        return True
    tests = [command_of(ruleset, step.line).verb.test for step in power.steps]
    harms = any(step.verb == "damage" or "damage=" in step.line for step in power.steps)
    actions = [word for word, resource in ruleset.resources.items() if resource.is_action]
    spends = any(cost.word.removesuffix("s") not in actions for cost in power.costs)
    is_limited = bool(spends or power.limit or power.cooldown or power.recharge)
    return harms and is_limited and "check" in tests and "attack" not in tests
