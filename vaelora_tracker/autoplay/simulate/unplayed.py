"""What the simulator cannot play, so that a report can say so before anything else."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.simulate.cues import cues_in, round_of
from vaelora_tracker.autoplay.simulate.waves import CALLS, called_by
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight
from vaelora_tracker.engine.library import ON_THE_SHEET, Condition, Creature, Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.kit.usual import usual_play
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.powers import costs
from vaelora_tracker.powers.branches import Question, State
from vaelora_tracker.powers.steps import roles_in
from vaelora_tracker.powers.text import Power, Step, read_power

_MOST_QUOTED = 40
_OWN = re.compile(r"\b(?:self|allies|enemies)\b|@", re.IGNORECASE)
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
    cued = {cue.text for cue in cues_in(fight)}
    found = [
        Unplayed(who.base_name, who.id != SCENE and who.in_party, power, why)
        for who in holders
        for power, why in (
            *_of_powers(ruleset, library, fight, who, tested),
            *(
                _of_scene(fight, cued)
                if who.id == SCENE
                else _of_sheet(ruleset, library, who, cued)
            ),
        )
    ]
    return tuple(dict.fromkeys(found))


def bound(unplayed: tuple[Unplayed, ...]) -> str:
    """How the true rating stands to the one that was found; empty if all was played."""
    sides = {one.in_party for one in unplayed}
    return "roughly" if len(sides) > 1 else "at most" if True in sides else "at least" * bool(sides)


def _of_powers(
    ruleset: Ruleset[Any], library: Library, fight: Fight[Any], who: Combatant, tested: set[str]
) -> Iterator[tuple[str, str]]:
    for name, text in who.powers.items():
        power = read_power(text)
        if power.mode == "off":
            continue
        if any(_calls_nobody(ruleset, fight, step) for step in power.steps):
            yield name, "names someone who is not here"
        elif why := _why(ruleset, library, who, power, tested):
            yield name, why


def _of_scene(fight: Fight[Any], cued: set[str]) -> Iterator[tuple[str, str]]:
    for reminder in fight.reminders:
        if reminder.text not in cued and (not reminder.round or round_of(reminder) > fight.round):
            yield _quoted(reminder.text), "a reminder"


def _of_sheet(
    ruleset: Ruleset[Any], library: Library, who: Combatant, cued: set[str]
) -> Iterator[tuple[str, str]]:
    if who.note and who.note not in cued:
        yield from _of_note(library, who)
    yield from usual_play(ruleset).unplayed(who, library)


def _of_note(library: Library, who: Combatant) -> list[tuple[str, str]]:
    """An imported creature's note names the entries of its help; a power may stand for one."""
    known = library.get(Creature, who.base_name)
    names = [name.strip() for name in re.split(r", (?![^(]*\))", who.note)]
    played = {fold(name.partition(" (")[0]) for name in who.all_powers}
    left = [name for name in names if name and fold(name.partition(" (")[0]) not in played]
    if all(known and name.partition(" (")[0].lower() in known.help.lower() for name in left):
        return [(name, "text only") for name in left if not name.endswith(ON_THE_SHEET)]
    return [(_quoted(", ".join(left)), "a note")]


def _quoted(text: str) -> str:
    return f"“{text if len(text) <= _MOST_QUOTED else text[: _MOST_QUOTED - 1] + '…'}”"


def _calls_nobody(ruleset: Ruleset[Any], fight: Fight[Any], step: Step) -> bool:
    is_named = step.verb in CALLS and not (roles_in(ruleset, step) or _OWN.search(step.line))
    return is_named and not called_by(fight, step)


def _why(
    ruleset: Ruleset[Any], library: Library, who: Combatant, power: Power, tested: set[str]
) -> str:
    steps = power.steps
    if any(step.verb == "like" for step in steps):
        return "not in the library"
    if told := [step for step in steps if step.verb == "say"]:
        return "text only" if len(told) == len(steps) else "in part"
    if any(isinstance(branch, Question) for step in steps for branch in step.branches):
        return "its question is answered no"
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
