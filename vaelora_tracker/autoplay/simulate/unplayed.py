"""What the simulator cannot play, so that a report can say so before anything else."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.simulate.cues import cues_in, round_of, still_to_come
from vaelora_tracker.autoplay.simulate.rating import RATINGS
from vaelora_tracker.autoplay.simulate.waves import CALLS, called_by
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight
from vaelora_tracker.engine.library import ON_THE_SHEET, Condition, Creature, Library, PowerEntry
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.kit.usual import usual_play
from vaelora_tracker.powers import costs
from vaelora_tracker.powers.outline import Outline, StepOutline, outline_of
from vaelora_tracker.powers.text import Power, State, YesNo, read_power

_MOST_QUOTED = 40
_INERT_KEYS = {"until", "at", "only"}


class Unplayed(NamedTuple):
    name: str
    """The name of a kind of combatant, or of the scene."""
    in_party: bool
    power: str
    why: str


def unplayed_in(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> tuple[Unplayed, ...]:
    coming = still_to_come(fight)
    fighting = [who for who in fight if not who.out or who.id in coming]
    holders = [fight.scene, *(who for who in fighting if not ruleset.is_dead(who))]
    texts = [text for who in holders for text in who.all_powers.values()]
    tested = {state for text in texts for state in _tested(ruleset, read_power(text))}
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


def _tested(ruleset: Ruleset[Any], power: Power) -> Iterator[str]:
    """Yield the states that a power looks for, and that the powers which it lends do."""
    yield from (fold(branch.state) for branch in power.branches if isinstance(branch, State))
    for step in outline_of(ruleset, power).steps:
        for key, text in step.sample.keys.items():
            if key.lower().startswith("power.") and text != "library":
                yield from _tested(ruleset, read_power(text))


def bound(unplayed: Sequence[Unplayed]) -> str:
    """Say how the true rating stands to the one that was found; empty if all was played."""
    sides = {one.in_party for one in unplayed}
    if len(sides) != 1:
        return "roughly" if sides else ""
    return "at most" if True in sides else "at least"


def bounded(rating: str, unplayed: Sequence[Unplayed]) -> str:
    """Word a rating for the GM, as in `FAIR or easier` where the party has more than was played."""
    limit, word = bound(unplayed), rating.upper()
    if limit == "at most" and rating in RATINGS[1:]:
        return f"{word} or easier"
    if limit == "at least" and rating in RATINGS[:-1]:
        return f"{word} or harder"
    return f"roughly {word}" if limit == "roughly" else word


def _of_powers(
    ruleset: Ruleset[Any], library: Library, fight: Fight[Any], who: Combatant, tested: set[str]
) -> Iterator[tuple[str, str]]:
    for name, text in who.powers.items():
        outline = outline_of(ruleset, read_power(text))
        if outline.power.mode == "off":
            continue
        if any(_calls_nobody(fight, step) for step in outline.steps):
            yield name, "names someone who is not here"
        elif why := _left_to_gm(library, name, outline) or _why(ruleset, who, outline):
            yield name, why
        elif labels := [one for one in _labels(library, outline) if fold(one) not in tested]:
            yield name, f"{labels[0]} is only a label"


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
    """List what a note tells of. An imported one names entries, less those that are powers."""
    known = library.get(Creature, who.base_name)
    names = [name.strip() for name in re.split(r", (?![^(]*\))", who.note)]
    played = {fold(name.partition(" (")[0]) for name in who.all_powers}
    left = [name for name in names if name and fold(name.partition(" (")[0]) not in played]
    if all(known and name.partition(" (")[0].lower() in known.help.lower() for name in left):
        return [(name, "text only") for name in left if not name.endswith(ON_THE_SHEET)]
    return [(_quoted(", ".join(left)), "a note")]


def _quoted(text: str) -> str:
    return f"“{text if len(text) <= _MOST_QUOTED else text[: _MOST_QUOTED - 1] + '…'}”"


def _calls_nobody(fight: Fight[Any], step: StepOutline) -> bool:
    is_named = all(one.kind == "name" for one in step.who)
    return step.verb.name in CALLS and is_named and not called_by(fight, step.step)


def _left_to_gm(library: Library, name: str, outline: Outline) -> str:
    """Say how much of a power is text.

    In the library's own text, a `say` beside the steps that do the work is a remark, such as how
    far a push goes. So is a free power of the library that only reminds of what can be typed.
    """
    power, entry = outline.power, library.original(PowerEntry, name)
    if outline.has_verb("like"):
        return "not in the library"
    if not outline.has_verb("say"):
        return ""
    acts = any(not step.is_told and step.verb.name != "roll" for step in outline.steps)
    is_from_library = entry and not power.imported and read_power(entry.does).steps == power.steps
    if is_from_library and (acts or power.free):
        return ""
    return "in part" if acts else "text only"


def _why(ruleset: Ruleset[Any], who: Combatant, outline: Outline) -> str:
    power = outline.power
    if any(isinstance(branch, YesNo) for branch in power.branches):
        return "its question is answered no"
    if who.id == SCENE and power.steps and not power.triggers:
        return "no trigger"
    for _, word in costs.price(ruleset, who, power, acts=False):
        if not (costs.resource_of(ruleset, who, word) or costs.counter_of(who, word)):
            return f"no {word} to spend"
    return ""


def _labels(library: Library, outline: Outline) -> Iterator[str]:
    """Yield the statuses that a power gives which mean nothing to the rules."""
    for step in outline.steps:
        is_bare = step.verb.name == "status" and step.sample.keys.keys() <= _INERT_KEYS
        if is_bare and step.status and not library.get(Condition, step.status):
            yield step.status
