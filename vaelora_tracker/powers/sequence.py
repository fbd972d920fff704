"""Making a power's steps in order, each for those whom its branches let through."""

from typing import Any

from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.chain import Decision, Frame, TestKind
from vaelora_tracker.engine.fight import SCENE, C, Fight, Id
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Illegal, OverLimit, Refusal
from vaelora_tracker.language.roles import Nobody
from vaelora_tracker.powers import branching, outline, rows
from vaelora_tracker.powers.branches import Outcome, Question, State
from vaelora_tracker.powers.branching import Roles
from vaelora_tracker.powers.steps import command_of, roles_in, run_line
from vaelora_tracker.powers.text import Step
from vaelora_tracker.powers.use import Use


class TooLong(OverLimit):
    """Powers have set each other off past the limit."""


def could_run(ruleset: Ruleset[Any], fight: Fight[Any], use: Use) -> bool:
    """Whether any step would be made, as far as can be told before the first is."""
    for step in use.power.steps:
        if any(isinstance(branch, Outcome) for branch in step.branches):
            continue
        roles: Roles | None = use.roles
        for branch in step.branches:
            if isinstance(branch, State) and roles is not None:
                roles = branching.in_state(ruleset, fight, branch, use.owner, roles)
        if roles is not None and all(roles.get(role) for role in roles_in(ruleset, step)):
            return True
    return not use.power.steps


def make_steps(
    fight: Fight[C], table: Table, use: Use, frame: Frame
) -> tuple[Fight[C], dict[TestKind, dict[Id, Decision]]]:
    """Also gives how its first tests came out, for a power of which this one is a step."""
    ruleset, begun = table.ruleset, len(table.events)
    latest: dict[TestKind, dict[Id, Decision]] = {}
    first: dict[TestKind, dict[Id, Decision]] = {}
    answers: dict[str, bool] = {}
    takes_words = outline.first_test(ruleset, use.power) if use.power.steps else 0
    attacks: list[range] = []
    was_down = _is_down(ruleset, fight, use.owner)
    for place, step in enumerate(use.power.steps):
        roles = _let_through(fight, table, use, step, latest, answers)
        verb = command_of(ruleset, step.line).verb
        if place and verb.acts and not was_down and _is_down(ruleset, fight, use.owner):
            roles = None
        test = verb.test
        frame.decisions = {}
        if roles is None and place == takes_words:
            takes_words = outline.first_test(ruleset, use.power, place + 1)
        if roles is not None:
            frame.roles = (
                _still_there(ruleset, fight, roles) if test == "attack" and place else roles
            )
            frame.is_free = not (use.as_attack and place == takes_words)
            line = with_words(step.line, use.words * (place == takes_words))
            logged, chosen = len(table.events), len(table.choices)
            fight = _attempt(fight, table, use, line, is_first=not place)
            attacks += [range(logged, len(table.events))] * (test == "attack")
            if place != takes_words or use.is_triggered:
                # A word in the recalled line would go to the first test, whichever it was for.
                table.keep_out_of_history(chosen)
        # A test that was skipped must not let an earlier one's branches through.
        latest |= {test: frame.decisions.get(test, {})} if test else frame.decisions
        first = frame.decisions | first
    if table.is_read:
        rows.fold_by_target(table.events, begun, frame, attacks)
    return fight, first


def _is_down(ruleset: Ruleset[Any], fight: Fight[Any], owner: Id) -> bool:
    return owner in fight and ruleset.is_down(fight[owner])


def with_words(line: str, words: str) -> str:
    """Leftover words follow the step's own, or say which status `clear target any` is to take."""
    return f"{line.removesuffix(' any')} {words}" if words else line


def _still_there(ruleset: Ruleset[Any], fight: Fight[Any], roles: Roles) -> Roles:
    """A later attack of the same power passes over those whom an earlier one has killed."""
    alive = [w for w in roles.get("target", ()) if w in fight and not ruleset.is_dead(fight[w])]
    return {**roles, "target": tuple(alive)}


def _let_through(
    fight: Fight[Any],
    table: Table,
    use: Use,
    step: Step,
    latest: dict[TestKind, dict[Id, Decision]],
    answers: dict[str, bool],
) -> Roles | None:
    roles: Roles | None = use.roles
    for branch in step.branches:
        if roles is None:
            break
        if isinstance(branch, Outcome):
            roles = branching.after_test(branch, latest, use.owner, roles)
        elif isinstance(branch, State):
            roles = branching.in_state(table.ruleset, fight, branch, use.owner, roles)
        elif _answer(fight, table, use, branch, answers) == branch.negated:
            roles = None
    return roles


def _answer(
    fight: Fight[Any], table: Table, use: Use, question: Question, answers: dict[str, bool]
) -> bool:
    if question.text not in answers:
        if len(answers) < len(use.answers):
            word = use.answers[len(answers)]
        else:
            text = f"{fight.holder(use.owner).name}, {use.name}: {question.text}"
            fills = "nothing" if use.is_triggered else "word"
            options = (Option("yes"), Option("no"))
            word = table.ask(Choice(text=text, options=options, default="no", fills=fills))  # type: ignore[arg-type]
        table.say(f"{question.text} {word.capitalize()}", tone="note")
        answers[question.text] = word == "yes"
    return answers[question.text]


def _attempt(fight: Fight[C], table: Table, use: Use, line: str, *, is_first: bool) -> Fight[C]:
    """A triggered step never holds up the fight, nor does one that its power has made senseless."""
    chain, logged = table.chain, len(table.events)
    seen, hurts, hurt_before = chain.seen, list(chain.hurts), len(chain.all_hurts)
    try:
        after = table.ruleset.settle(run_line(fight, table, line), table)
        return follow_up(after, table, blames=True)
    except Nobody:
        return fight
    except Refusal as refusal:
        is_forgiven = use.is_triggered or (isinstance(refusal, Illegal) and not is_first)
        if not is_forgiven or table.is_reading or isinstance(refusal, TooLong):
            raise
        del table.events[logged:], chain.all_hurts[hurt_before:]
        chain.seen, chain.hurts = seen, hurts
        owner = "the scene" if use.owner == SCENE else fight[use.owner].name
        table.warn(f"{use.name}, of {owner}, skips `{line}`: {refusal}")
        return fight
