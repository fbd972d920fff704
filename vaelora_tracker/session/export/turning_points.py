"""Finds the moments of a fight that are worth retelling, in words and without numbers.

They are found by comparing each combatant before and after a step, so no system has to mark them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from vaelora_tracker.engine.events import Harm
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import listed
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.disk.records import plain, validated
from vaelora_tracker.storage.saves.steps import FIGHT, StoryStep, with_keys

_NAMES = 6


class Transition(NamedTuple):
    """Someone before and after a step; None while they were not in the save."""

    before: Combatant | None
    after: Combatant | None


def changes_by_step(
    ruleset: Ruleset[Any], fight: Fight[Any], history: Iterable[StoryStep]
) -> dict[int, list[Transition]]:
    """Wind the combatants back, newest step first. Unlike `undo`, this passes over hand edits."""
    now: dict[str, Combatant | None] = {str(who.id): who for who in fight}
    found: dict[int, list[Transition]] = {}
    for step in history:
        for key, (old, new) in step.changes.items():
            after = now.get(key)
            if key == FIGHT or (new is not None and after is None):
                continue
            try:
                keys = old if old is None or new is None else with_keys(plain(after), new, old)
                kind = ruleset.combatant_type
                now[key] = None if keys is None else validated(kind, keys, key, ours=True)
            except Refusal:
                continue
            found.setdefault(step.id, []).append(Transition(now[key], after))
    return found


def state_of(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant) -> str:
    """Return the system's own word for someone who is not well, such as `dying`."""
    return ruleset.row(fight.put(who), who).state.lower() or (
        "down" if ruleset.is_down(who) else ""
    )


def open_harm(step: StoryStep) -> list[Harm]:
    return [
        harm
        for event in step.events
        if (harm := event.harm) and harm.amount > 0 and not (event.secret or harm.target.hidden)
    ]


def blows(steps: Sequence[StoryStep], *, from_the_start: bool) -> dict[int, str]:
    """Return first blood and the heaviest blow, under the ids of their steps."""
    every = [(step.id, harm) for step in steps for harm in open_harm(step)]
    if not every:
        return {}
    found = {}
    at, heaviest = max(every, key=lambda pair: pair[1].amount)
    if sum(harm.amount == heaviest.amount for _, harm in every) == 1:
        found[at] = f"{heaviest.target} takes the heaviest blow of the fight{_from(heaviest)}."
    if from_the_start:
        at, first = every[0]
        found[at] = f"{first.target} takes the first blow{_from(first)}."
    return found


def _from(harm: Harm | None) -> str:
    is_known = harm and harm.source and not harm.source.hidden and harm.source != harm.target
    return f", from {harm.source}" if harm and is_known else ""


def fates(
    ruleset: Ruleset[Any], fight: Fight[Any], step: StoryStep, changes: Iterable[Transition]
) -> Iterator[str]:
    """Yield who came, went, fell or rose in the step.

    Those to whom the same happened share a line.
    """
    harms = {harm.target.id: harm for harm in open_harm(step)}
    names: dict[tuple[str, str], list[str]] = {}
    for before, after in changes:
        if after and not after.hidden and (fate := _fate(ruleset, fight, before, after, harms)):
            names.setdefault(fate, []).append(after.name)
    for (one, several), who in names.items():
        yield f"{listed(who, most=_NAMES)} {one if len(who) == 1 else several}."


def _fate(
    ruleset: Ruleset[Any],
    fight: Fight[Any],
    before: Combatant | None,
    after: Combatant,
    harms: Mapping[Id, Harm],
) -> tuple[str, str] | None:
    """Return what happened to them, worded for one and for several."""
    if after.out:
        why = "" if after.out == "out" else f" ({after.out})"
        has_left = before and not before.out
        return (f"leaves the fight{why}", f"leave the fight{why}") if has_left else None
    if before is None:
        return "joins the fight", "join the fight"
    if before.hidden or before.out:
        return ("appears", "appear") if before.hidden else ("returns", "return")
    was_down, is_down = ruleset.is_down(before), ruleset.is_down(after)
    if not is_down:
        return ("is up again", "are up again") if was_down else None
    state = state_of(ruleset, fight, after)
    if was_down and state == state_of(ruleset, fight, before):
        return None
    source = harm.source if (harm := harms.get(after.id)) and _from(harm) else None
    how = f"{state}{f', struck by {source}' if source else ''}"
    return f"is {how}", f"are {how}"
