"""The preview of `use`: its cost, its targets, and the exact odds of each of its rolls."""

from itertools import groupby
from typing import Any

from vaelora_tracker.dice.budget import one_key
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.fight import Fight, Id
from vaelora_tracker.engine.probe import Probed, probe
from vaelora_tracker.engine.requests import Choice, Roll, Throw, words_of
from vaelora_tracker.engine.sources import DryRun
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language import roles
from vaelora_tracker.language.action import Action
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers import costs, limits, runner, sentences, steps, values
from vaelora_tracker.powers.branches import PowerFrame, Use
from vaelora_tracker.powers.outline import StepOutline, outline_of

_MOST_TARGETS = 6
_MOST_STEPS = 8


class _Defaults(DryRun):
    """Takes the usual choice, so as to come to the roll."""

    def choose(self, choice: Choice) -> str:
        return choice.default


def parts(fight: Fight[Any], table: Table, use: Use) -> list[str]:
    """Returns the heading, and then each step in words, with its odds."""
    ruleset, who = table.ruleset, fight.holder(use.owner)
    outline, price = outline_of(ruleset, use.power), runner.due(ruleset, fight, use)
    paid = limits.use_up(fight, use.owner, use.name, use.power)
    found = [words_of(runner.heading(ruleset, paid, use, price))]
    if level := costs.slot_level(price):
        use = use._replace(values={**use.values, "slot": level})
    known = {**use.values, "targets": len(use.roles.get("target", ()))}
    runs = [list(same) for _, same in groupby(outline.steps, lambda step: step.step)]
    words, tests_left = list(use.words), sum(step.is_test for step in outline.steps)
    with one_key():
        for step, *others in runs[:_MOST_STEPS]:
            own = [word for word in words if steps.takes(Scope(fight, table), step, word)]
            words = [word for word in words if word not in own]
            text = sentences.step_in_words(ruleset, step, who, known)
            text += f" ×{len(others) + 1}" if others else ""
            odds = _odds_of(fight, table, use, step, own) if step.is_test else ""
            found.append(f"{text}: {odds}" if odds else text)
            tests_left -= (len(others) + 1) * step.is_test
            if tests_left and not step.step.branches and not step.is_test:
                # A step that needs no dice, such as taking aim, bears on the odds after it.
                fight = _try(fight, table, use, step, step.action).fight or fight
    return found


def _try(fight: Fight[Any], table: Table, use: Use, step: StepOutline, action: Action) -> Probed:
    """Makes one step as far as its first roll."""
    frame = _frame(table, use, step)

    def make(fight: Fight[Any], table: Table) -> Fight[Any]:
        filled = values.filled(fight, table, frame, action, frame.choice)
        return follow_up(steps.run_action(fight, table, filled), table)

    return probe(table.ruleset, table.library, fight, make, frames=[frame], source=_Defaults())


def _frame(table: Table, use: Use, step: StepOutline) -> PowerFrame:
    frame = steps.frame_for(table.ruleset, use)
    frame.is_first_test, frame.takes_action = not step.tests_before, not use.power.free
    return frame


def _odds_of(fight: Fight[Any], table: Table, use: Use, step: StepOutline, words: list[str]) -> str:
    place = 1 if step.verb.name == "use" and len(step.action.words) > 1 else 0
    tested: list[Id] = []

    def find(fight: Fight[Any], table: Table) -> Fight[Any]:
        tested.extend(roles.find(Scope(fight, table), step.action.words[place]))
        return fight

    if step.action.words:
        probe(table.ruleset, table.library, fight, find, frames=[_frame(table, use, step)])
    aimed = step.action.aimed_at("target", place).with_words(*words)
    texts = []
    for who in tested[:_MOST_TARGETS]:
        alone = use._replace(roles={**use.roles, "target": (who,)})
        texts.append((who, _first_odds(_try(fight, table, alone, step, aimed))))
    if len(tested) == 1:
        return texts[0][1]
    return "; ".join(f"{fight[who].name} {text}" for who, text in texts if text)


def _first_odds(probed: Probed) -> str:
    request = probed.request
    try:
        if isinstance(request, Throw):
            return request.odds()
        if isinstance(request, Roll):
            return (request.odds() if request.known else "") or request.goal
    except Refusal:
        # Too many dice for odds is no reason not to show the step.
        pass
    return ""
