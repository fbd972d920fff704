"""The preview of `use`: its cost, its targets, and the exact odds of each of its rolls."""

from contextlib import suppress
from itertools import groupby
from random import Random
from typing import Any

from vaelora_tracker.dice.budget import one_key
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import Fight, Id
from vaelora_tracker.engine.requests import Choice, Roll, Throw, words_of
from vaelora_tracker.engine.sources import Asked, DryRun
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language import roles
from vaelora_tracker.language.tokens import tokenize
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers import limits, outline, running, sentences, sequence
from vaelora_tracker.powers.steps import command_of, run_line
from vaelora_tracker.powers.use import Use

_MOST_TARGETS = 6
_MOST_STEPS = 8


class _Defaults(DryRun):
    """Takes the usual choice, so as to come to the roll."""

    def choose(self, choice: Choice) -> str:
        return choice.default


def preview(fight: Fight[Any], table: Table, use: Use) -> list[str]:
    ruleset, who = table.ruleset, fight.holder(use.owner)
    paid = limits.use_up(fight, use.owner, use.name, use.power)
    parts = [words_of(running.heading(ruleset, paid, use, running.due(ruleset, fight, use)))]
    takes_words = outline.first_test(ruleset, use.power) if use.power.steps else 0
    runs = [
        (step, list(same)) for step, same in groupby(enumerate(use.power.steps), lambda s: s[1])
    ]
    verbs = [command_of(ruleset, step.line).verb for step in use.power.steps]
    last_test = max((at for at, v in enumerate(verbs) if v.test or v.name == "use"), default=0)
    with one_key():
        for step, same in runs[:_MOST_STEPS]:
            line = sequence.with_words(step.line, use.words * (same[0][0] == takes_words))
            text = sentences.step_in_words(ruleset, step, who)
            text += f" ×{len(same)}" * (len(same) > 1)
            odds = _odds_of(fight, table, use, line)
            parts.append(f"{text}: {odds}" if odds else text)
            if same[-1][0] < last_test and not step.branches:
                fight = _after_sure_step(fight, table, use, line)
    return parts


def _after_sure_step(fight: Fight[Any], table: Table, use: Use, line: str) -> Fight[Any]:
    """A step that needs no dice, such as taking aim, bears on the odds of those after it."""
    probe = _probe(table, use, use.roles.get("target", ()))
    try:
        return follow_up(run_line(fight, probe, line), probe)
    except (Asked, Refusal):
        return fight


def _odds_of(fight: Fight[Any], table: Table, use: Use, line: str) -> str:
    command = command_of(table.ruleset, line)
    tokens = tokenize(command.rest, partial=True)
    if not tokens or not (command.verb.test or command.verb.name == "use"):
        return ""
    subject = tokens[command.verb.name == "use" and len(tokens) > 1]
    try:
        tested = roles.find(
            Scope(fight, _probe(table, use, use.roles.get("target", ()))), subject.raw
        )
    except Refusal:
        return ""
    aimed = (
        f"{command.verb.name} {command.rest[: subject.start]}target{command.rest[subject.end :]}"
    )
    texts = [
        (who, _first_odds(fight, _probe(table, use, (who,)), aimed))
        for who in tested[:_MOST_TARGETS]
    ]
    if len(tested) == 1:
        return texts[0][1]
    return "; ".join(f"{fight[who].name} {text}" for who, text in texts if text)


def _probe(table: Table, use: Use, targets: tuple[Id, ...]) -> Table:
    probe = Table(table.ruleset, table.library, Random, _Defaults())
    cast = {**use.roles, "target": targets}
    probe.chain.frames.append(Frame(use.owner, use.name, cast, words=outline.at_stake(use.power)))
    return probe


def _first_odds(fight: Fight[Any], probe: Table, line: str) -> str:
    with suppress(Refusal):
        try:
            run_line(fight, probe, line)
        except Asked as asked:
            request = asked.request
            if isinstance(request, Throw):
                return request.odds()
            if isinstance(request, Roll):
                return (request.odds() if request.known else "") or request.goal
    return ""
