"""Previews a power: its cost, its targets, the odds of each roll, and its harm in all."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby, islice
from typing import Any

from vaelora_tracker.dice.budget import keystroke_budget
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.probe import Probed, probe
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Roll, Throw, words_of
from vaelora_tracker.engine.rigged_dice import TRIALS, EvenDice, Luck
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import DryRun
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language import roles
from vaelora_tracker.language.action import Action
from vaelora_tracker.language.step import Change
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers import costs, limits, runner, sentences, steps, values
from vaelora_tracker.powers.branches import PowerFrame, Use
from vaelora_tracker.powers.outline import Outline, StepOutline, outline_of
from vaelora_tracker.powers.text import YesNo, read_power

IN_ALL = " in all"
_MEAN = re.compile(r"(?:,| ·) [0-9]+\.[0-9] \w+(?: expected| on average)?")
"""The mean harm, as the systems give it in a roll's odds."""
_MOST_TARGETS = 6
_MOST_STEPS = 8
_TRIALS = ((4, 2 * TRIALS), (16, TRIALS))
"""How many trials a blow gets, by the most rolls that it makes. One with more gets no total."""
_RIDING = ("rolls", "would hit", "hits")


class _Defaults(DryRun):
    """Takes the usual choice, so as to come to the roll."""

    def choose(self, choice: Choice) -> str:
        return choice.default


def parts(fight: Fight[Any], table: Table, use: Use, is_brief: bool = False) -> list[str]:
    """Returns the heading, and then each step in words, with its odds.

    If it `is_brief`, the heading has no price, and only the first odds and the harm follow it.
    """
    ruleset, who = table.ruleset, fight.holder(use.owner)
    outline, price = outline_of(ruleset, use.power), runner.due(ruleset, fight, use)
    if level := costs.slot_level(price):
        use = use._replace(values={**use.values, "slot": level})
    with keystroke_budget():
        told = list(islice(_steps_with_odds(fight, table, use), _MOST_STEPS))
    odds = [odds for _, odds in told if odds]
    is_counted = any(map(_MEAN.search, odds)) and not _has_riders(ruleset, who, outline)
    is_harmful = _has_riders(ruleset, who, outline) or outline.has_verb("damage")
    total = ""
    if is_harmful and not is_counted and any(step.is_test for step in outline.steps):
        total = in_all(fight, table, lambda fight, table: runner.run(fight, table, use))
    if is_brief:
        heading = words_of(runner.heading(ruleset, fight, use, None))
        return with_one_mean(list(filter(None, (heading, *odds[:1], total))))
    paid = limits.use_up(fight, use.owner, use.name, use.power)
    heading = words_of(runner.heading(ruleset, paid, use, price))
    lines = [f"{text}: {odds}" if odds else text for text, odds in told]
    return with_one_mean(list(filter(None, (heading, total, *lines))))


def with_one_mean(texts: list[str]) -> list[str]:
    """Drops each single roll's mean harm, if one of the texts gives the harm in all."""
    if not any(text.endswith(IN_ALL) for text in texts):
        return texts
    return [text if text.endswith(IN_ALL) else _MEAN.sub("", text) for text in texts]


def _steps_with_odds(fight: Fight[Any], table: Table, use: Use) -> Iterator[tuple[str, str]]:
    ruleset, who = table.ruleset, fight.holder(use.owner)
    outline = outline_of(ruleset, use.power)
    known = {**use.values, "targets": len(use.roles.get("target", ()))}
    words, tests_left = list(use.words), sum(step.is_test for step in outline.steps)
    for _, (step, *others) in groupby(outline.steps, lambda step: step.step):
        own = [word for word in words if steps.takes(Scope(fight, table), step, word)]
        words = [word for word in words if word not in own]
        text = sentences.step_in_words(ruleset, step, who, known)
        text += f" ×{len(others) + 1}" if others else ""
        yield text, _odds_of(fight, table, use, step, own) if step.is_test else ""
        tests_left -= len(others) + 1 if step.is_test else 0
        if tests_left and not step.step.branches and not step.is_test:
            # A step that needs no dice, such as taking aim, bears on the odds after it.
            fight = try_step(fight, table, use, step).fight or fight


def try_step(
    fight: Fight[Any], table: Table, use: Use, step: StepOutline, action: Action | None = None
) -> Probed:
    """Makes one step, or another action in its place, as far as its first roll."""
    frame = _frame(table, use, step)

    def make(fight: Fight[Any], table: Table) -> Fight[Any]:
        filled = values.filled(fight, table, frame, action or step.action, frame.choice)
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
        texts.append((who, _first_odds(try_step(fight, table, alone, step, aimed))))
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


# All of a blow


def _has_riders(ruleset: Ruleset[Any], who: Combatant, outline: Outline) -> bool:
    """Whether the odds of its first test leave some of its harm out."""
    harming = [
        step
        for step in outline.steps
        if (step.harms or step.changes_blow)
        and not step.is_on_self
        and not any(isinstance(one, YesNo) and not one.negated for one in step.step.branches)
    ]
    is_several = len(harming) > 1 or any(s.step.times or s.verb.name == "use" for s in harming)
    return is_several or (outline.has_verb("attack") and has_riding_powers(ruleset, who))


def has_riding_powers(ruleset: Ruleset[Any], who: Combatant) -> bool:
    """Whether a power of theirs adds to the harm of their attacks by itself."""
    for power in map(read_power, who.all_powers.values()):
        is_riding = any(one.when in _RIDING and one.whose == "own" for one in power.triggers)
        if is_riding and not power.is_offer and power.mode != "off":
            outline = outline_of(ruleset, power)
            if outline.has_verb("harm", "reroll", "adjust") or any(s.harms for s in outline.steps):
                return True
    return False


def in_all(fight: Fight[Any], table: Table, change: Change) -> str:
    """Says what harm a change does to the actor's opponents on average, riders included.

    It is played through the rules several times, with dice that cover their faces evenly.
    """
    actor = table.actor
    is_party = actor in fight and fight[actor or 0].in_party

    def play(luck: EvenDice | Luck) -> Probed:
        def as_actor(fight: Fight[Any], table: Table) -> Fight[Any]:
            table.actor, table.chain.seen = actor, fight
            table.chain.most_fired = runner.MOST_TRIED // 5
            return change(fight, table)

        return probe(
            table.ruleset,
            table.library,
            fight,
            as_actor,
            source=luck,
            dice=luck.dice,
            is_read=False,
        )

    # With the best of luck it hits, and so makes the most rolls.
    rolls = len(play(Luck(_favours_all)).table.results)
    trials = next((trials for most, trials in _TRIALS if rolls <= most), 0)
    harm = 0
    for trial in range(trials):
        played = play(EvenDice(trial))
        if played.refusal:
            return ""
        hurts = [hurt for hurt in played.table.chain.all_hurts if hurt.who in fight]
        harm += sum(h.amount + h.beyond for h in hurts if fight[h.who].in_party != is_party)
    if not harm:
        return ""
    mean = harm / trials
    return f"about {mean:.{0 if mean >= 10 else 1}f} {table.ruleset.harm_name}{IN_ALL}"


def _favours_all(request: Roll | Throw) -> bool:
    return True


# What a failure costs


def is_failure_felt(fight: Fight[Any], table: Table, moment: Moment) -> bool:
    """Whether someone who has failed a test is the worse for it, as far as the tracker can tell.

    They are not, if they are immune to its damage and to all that its power does on a failure.
    """
    frame, types = table.chain.frame, table.ruleset.damage_types(table)
    if "concentration" in moment.words:
        return True
    harms = [partial(_harm, moment.who, type) for type in types if type in moment.words]
    follows: list[StepOutline] = []
    if isinstance(frame, PowerFrame) and frame.outline.steps[frame.place].verb.test == "check":
        later = frame.outline.steps[frame.place + 1 :]
        until = next((at + 1 for at, one in enumerate(later) if one.verb.test == "check"), None)
        follows = [step for step in later[:until] if step.follows_test]
        if "damage" in frame.outline.steps[frame.place].action.keys and not harms:
            return True
    is_beyond_them = any(s.is_told or s.is_test or "target" not in s.roles for s in follows)
    if is_beyond_them or not (harms or follows):
        return True
    frames = [replace(frame, roles={"target": (moment.who,)})] if frame else []
    for change in (*harms, *[partial(_step, step) for step in follows]):
        luck, ruleset = Luck(_favours_all), table.ruleset
        tried = probe(
            ruleset, table.library, fight, change, frames=frames, source=luck, dice=luck.dice
        )
        if tried.fight is None or tried.fight[moment.who] != fight[moment.who]:
            return True
    return False


def _harm(who: Id, type: str, fight: Fight[Any], table: Table) -> Fight[Any]:
    table.chain.is_trial = True
    return table.ruleset.damage(fight, table, who, 10, type, None)


def _step(step: StepOutline, fight: Fight[Any], table: Table) -> Fight[Any]:
    table.chain.is_trial = True
    action = values.filled(fight, table, table.chain.frames[-1], step.action, "")
    return steps.run_action(fight, table, action)
