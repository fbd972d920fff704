"""Lists the steps that can be mended, numbered back from 1."""

from itertools import islice

from vaelora_tracker.engine.text import counted
from vaelora_tracker.errors import Illegal, Unknown
from vaelora_tracker.session.mend.amendment import MOST_STEPS
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.saves.steps import StoryStep

LISTED = 10
USAGE = "`= RESULTS` changes results, `+1` adds a modifier, a command replaces it, `none` drops it."


def last_steps(save: Save, number: int) -> list[StoryStep]:
    """Returns exactly that many of the last steps, newest first."""
    steps = list(islice(save.history(), number))
    if not steps:
        raise Illegal("There is nothing to mend yet.")
    if len(steps) < number:
        raise Unknown(f"There is no step {number}: the log has {counted(len(steps), 'step')}.")
    return steps


def overview(save: Save) -> list[str]:
    steps = list(enumerate(islice(save.history(), LISTED), 1))
    if not steps:
        return ["There is nothing to mend yet."]
    rows = [f"{number:>2}  {step.line}{_gist(step)}" for number, step in reversed(steps)]
    return [*rows, f"After `mend N`: {USAGE}"]


def _gist(step: StoryStep) -> str:
    """Says whose step it was, which a line such as `next` or `a b1` does not."""
    telling = [event for event in step.events if event.tone != "warning"]
    first = next((event for event in telling if event.tone == "turn" or event.roll), None)
    return f"  ({first.words})" if first else ""


def details(save: Save, number: int) -> list[str]:
    """Describes one step, and what each of its results was for."""
    step = last_steps(save, number)[-1]
    rolls = [f"{event.words}: {event.roll.result}" for event in step.events if event.roll]
    return [f"Step {number} is `{step.line}`", *rolls, USAGE]


def opening_for(save: Save, step_id: int) -> str:
    """Returns what a click on a step puts in the prompt; nothing if it is too far back."""
    for number, step in enumerate(islice(save.history(), MOST_STEPS), 1):
        if step.id <= step_id:
            return f"mend {number} " if step.id == step_id else ""
    return ""
