"""Reinforcements: powers that bring someone into the fight as a round begins or ends."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import SCENE, Combatant, Fight
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.names import find_many, quote_names
from vaelora_tracker.powers import limits
from vaelora_tracker.powers.text import OF_THE_FIGHT, Power, Step, read_power

CALLS = ("back", "reveal")
PATIENCE = 10
"""The rounds to wait, once no foe stands, for a wave that names no round."""


_MOST_BRED = 40
"""How many may join beyond those whom the powers name outright, before a fight is cut off."""


class Wave(NamedTuple):
    owner: Combatant
    name: str
    power: Power
    round: int
    """0 if it depends on something else, such as a clock."""


def waves_to_come(ruleset: Ruleset[Any], fight: Fight[Any]) -> Iterator[Wave]:
    """Yield those that would bring foes. One that adds foes every round without end is none."""
    for owner in (fight.scene, *fight.present):
        if owner.id != SCENE and ruleset.is_down(owner):
            continue
        for name, text in owner.all_powers.items():
            power = read_power(text)
            when = next((one for one in power.triggers if one.when in OF_THE_FIGHT), None)
            if when is None or power.mode == "off" or limits.why_unready(owner, name, power):
                continue
            is_finite = bool(when.round or (power.limit and power.per in ("", "fight", "day")))
            is_due = not when.round or when.round > fight.round
            if is_due and any(_brings_foes(fight, step, is_finite) for step in power.steps):
                yield Wave(owner, name, power, when.round)


def called_by(fight: Fight[Any], step: Step) -> list[Combatant]:
    """Return those whom a `back` or a `reveal` names; nobody if the step would be refused."""
    if step.verb not in CALLS:
        return []
    try:
        found = find_many(fight, quote_names(fight, step.action.text), absent=True)
    except Refusal:
        return []
    return [fight[who] for who in found]


def _brings_foes(fight: Fight[Any], step: Step, is_finite: bool) -> bool:
    if step.verb in CALLS:
        called = called_by(fight, step)
        return any(not c.in_party and (c.out if step.verb == "back" else c.hidden) for c in called)
    is_friendly = not {"ally", "pc"}.isdisjoint(map(str.lower, step.action.bare_words))
    return step.verb == "add" and not is_friendly and (is_finite or bool(step.branches))


def added_by(step: Step) -> int:
    """Count those whom a step adds."""
    first = next(iter(step.action.bare_words), "")
    return 0 if step.verb != "add" else int(first) if first.isdecimal() else 1


def most_newcomers(outset: Fight[Any]) -> int:
    """Return how many can join a fight before its foes count as multiplying without end."""
    texts = [text for who in (outset.scene, *outset) for text in who.all_powers.values()]
    powers = map(read_power, texts)
    return _MOST_BRED + sum(added_by(s) * (one.limit or 1) for one in powers for s in one.steps)
