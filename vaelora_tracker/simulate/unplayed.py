"""What the simulator cannot play, so that a report can say so before anything else."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from vaelora_tracker.commands.tokens import tokenize, unquote
from vaelora_tracker.core.fight import SCENE, Combatant, Fight
from vaelora_tracker.core.library import Condition, Creature, Library
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.text import fold
from vaelora_tracker.policy.usual import usual_play
from vaelora_tracker.powers import costs
from vaelora_tracker.powers.branches import Question, State
from vaelora_tracker.powers.text import Power, Step, read_power

_DOES_SOMETHING = re.compile(r"\b(?!until=|at=|only=)\w[\w.]*=")


class Unplayed(NamedTuple):
    name: str
    """Of a kind of combatant, or of the scene."""
    in_party: bool
    power: str
    why: str


def unplayed_in(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> tuple[Unplayed, ...]:
    holders = [fight.scene, *(who for who in fight if not ruleset.is_dead(who))]
    powers = [read_power(text) for who in holders for text in who.all_powers.values()]
    branches = [branch for power in powers for step in power.steps for branch in step.branches]
    tested = {fold(branch.state) for branch in branches if isinstance(branch, State)}
    found = [
        Unplayed(who.base_name, who.id != SCENE and who.in_party, power, why)
        for who in holders
        for power, why in _of(ruleset, library, who, tested)
    ]
    return tuple(dict.fromkeys(found))


def bound(unplayed: tuple[Unplayed, ...]) -> str:
    """How the true rating stands to the one that was found; empty if all was played."""
    sides = {one.in_party for one in unplayed}
    return "roughly" if len(sides) > 1 else "at most" if True in sides else "at least" * bool(sides)


def _of(
    ruleset: Ruleset[Any], library: Library, who: Combatant, tested: set[str]
) -> Iterator[tuple[str, str]]:
    for name, text in who.powers.items():
        power = read_power(text)
        if power.mode != "off" and (why := _why(ruleset, library, who, power, tested)):
            yield name, why
    if who.id == SCENE:
        return
    yield from ((name, "text only") for name in _unread_entries(library, who))
    if what := usual_play(ruleset).unplayed(who):
        yield "", what


def _why(
    ruleset: Ruleset[Any], library: Library, who: Combatant, power: Power, tested: set[str]
) -> str:
    steps = power.steps
    told = [step for step in steps if step.verb in ("say", "like")]
    if told:
        return "text only" if len(told) == len(steps) else "in part"
    if any(isinstance(branch, Question) for step in steps for branch in step.branches):
        return "asks the GM"
    if who.id == SCENE and steps and not power.triggers:
        return "no trigger"
    for _, word in power.costs:
        if not (costs.resource_of(ruleset, who, word) or costs.counter_of(who, word)):
            return f"no {word} to spend"
    if any(step.verb == "move" for step in steps):
        return "moves"
    labels = [
        name for step in steps if (name := _label(library, step)) and fold(name) not in tested
    ]
    return f"{labels[0]} is only a label" if labels else ""


def _label(library: Library, step: Step) -> str:
    """The status that the step gives, if it means nothing to the rules."""
    if step.verb != "status" or _DOES_SOMETHING.search(step.line):
        return ""
    name = "".join(unquote(token.raw) for token in tokenize(step.line, partial=True)[2:3])
    return "" if library.get(Condition, name) else name


def _unread_entries(library: Library, who: Combatant) -> list[str]:
    """An imported creature's note names the entries of its help that no power stands for."""
    known = library.get(Creature, who.base_name) if who.note else None
    if known is None:
        return []
    played = set(map(fold, who.all_powers))
    names = [name.strip() for name in re.split(r", (?![^(]*\))", who.note)]
    return [
        name
        for name in names
        if name and name in known.help and fold(name.partition(" (")[0]) not in played
    ]
