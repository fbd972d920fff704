"""Running a whole power: paying for it, and making its steps in order."""

import re
import sys
from collections.abc import Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

from vaelora_tracker import limits as sizes
from vaelora_tracker.commands.roles import Nobody
from vaelora_tracker.commands.tokens import tokenize, unquote
from vaelora_tracker.core import statuses
from vaelora_tracker.core.aftermath import follow_up
from vaelora_tracker.core.chain import Decision, Frame, TestKind
from vaelora_tracker.core.fight import SCENE, C, Fight, Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Choice, Option, Part
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.sight import is_seen
from vaelora_tracker.core.table import Table
from vaelora_tracker.errors import Illegal, OverLimit, Refusal
from vaelora_tracker.powers import conditions, costs, limits, rows
from vaelora_tracker.powers.branches import Outcome, Question, State
from vaelora_tracker.powers.conditions import Roles
from vaelora_tracker.powers.steps import command_of, roles_in, run_line
from vaelora_tracker.powers.text import Cost, Power, Step

CONCENTRATING = "concentrating"
_TYPE = re.compile(r"\btype=(\w+)")

# Each link of a chain is some twenty calls deep, and the whole chain must reach its own limit.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 40 * sizes.CHAIN))


class TooLong(OverLimit):
    """Powers have set each other off past the limit."""


class Use(NamedTuple):
    owner: Id
    name: str
    power: Power
    roles: Roles = MappingProxyType({})
    words: str = ""
    """What was left over in the command, for its first test."""
    answers: tuple[str, ...] = ()
    """`yes` or `no` for each of its questions, as far as they were given."""
    is_triggered: bool = False
    as_attack: bool = False
    """Its first attack is paid for as any attack is, and the power takes no action of its own."""


def run(fight: Fight[C], table: Table, use: Use) -> Fight[C]:
    chain, (owner, name, power, *_) = table.chain, use
    _count(table, use)
    begun, is_unseen = len(table.events), table.is_read and _is_unseen(fight, use)
    fight = _pay(fight, table, use)
    if power.concentration:
        fight = _concentrate(fight, table, use)
    outer = chain.frame
    frame = Frame(owner, name, concentrates=power.concentration, words=at_stake(power))
    frame.hurts_before = len(chain.all_hurts)
    chain.frames.append(frame)
    try:
        fight, decisions = _make_steps(fight, table, use, frame)
    finally:
        chain.frames.pop()
    if is_unseen:
        table.events[begun:] = [replace(event, secret=True) for event in table.events[begun:]]
    if outer and use.is_triggered:
        outer.set_off.append(range(begun, len(table.events)))
    elif outer and outer.owner == owner:
        outer.decisions |= decisions
    return fight


@lru_cache(maxsize=4096)
def _at_stake(steps: tuple[Step, ...]) -> tuple[str, ...]:
    words = [type for step in steps if step.verb == "save" for type in _TYPE.findall(step.line)]
    for step in steps:
        if step.verb == "status" and any(str(one).startswith("fail") for one in step.branches):
            words += [unquote(token.raw) for token in tokenize(step.line, partial=True)[2:3]]
    return tuple(words)


def at_stake(power: Power) -> tuple[str, ...]:
    """What its saves are against: magic, their damage's type, and what a failure would give."""
    return (*_at_stake(power.steps), *["magic"] * power.magic)


def _is_unseen(fight: Fight[Any], use: Use) -> bool:
    """Its rolls would tell the players of a hidden owner, or of a secret status that lends it."""
    who = fight.holder(use.owner)
    is_lent = use.name not in who.powers and any(
        s.secret and use.name in s.powers for s in who.statuses
    )
    return is_lent or not is_seen(who)


def _count(table: Table, use: Use) -> None:
    chain = table.chain
    chain.fired = chain.fired + 1 if chain.frames else 1
    if len(chain.frames) >= sizes.CHAIN or chain.fired > sizes.POWERS_SET_OFF:
        names = list(dict.fromkeys([*(frame.name for frame in chain.frames), use.name]))
        limit = f"{sizes.CHAIN} deep" if chain.fired <= sizes.POWERS_SET_OFF else "of powers in all"
        raise TooLong(
            f"{', '.join(names[:4])}: this chain of powers is over the limit {limit}. "
            "Give one a limit such as `1/turn`, or make it `off`."
        )


def due(ruleset: Ruleset[Any], fight: Fight[Any], use: Use) -> list[Cost]:
    return costs.price(ruleset, fight.holder(use.owner), use.power, acts=not use.as_attack)


def _pay(fight: Fight[C], table: Table, use: Use) -> Fight[C]:
    owner, name, power, *_ = use
    if why := limits.why_unready(fight.holder(owner), name, power):
        table.warn(f"{name} is not ready: {why}.")
    is_step = table.chain.is_free(owner) and not use.is_triggered
    price = due(table.ruleset, fight, use._replace(as_attack=True) if is_step else use)
    # A trigger inside its owner's own step still takes its action.
    table.chain.frames.append(Frame(owner, name, is_free=False))
    after = limits.use_up(costs.pay(fight, table, owner, price), owner, name, power)
    table.chain.frames.pop()
    table.say(*(heading(table.ruleset, after, use, price) if table.is_read else ()), tone="power")
    return after


def heading(
    ruleset: Ruleset[Any], fight: Fight[Any], use: Use, price: Sequence[Cost]
) -> list[Part]:
    """Who uses what on whom, and what it cost. `fight` is as it stands once that is paid."""
    who = fight.holder(use.owner)
    parts = [limits.as_part(who), f"{':' if use.is_triggered else ' uses'} {use.name}"]
    targets = use.roles.get("target", ()) if needs_target(ruleset, use.power) else ()
    for place, target in enumerate(targets[:8]):
        parts += [", " if place else " on ", fight[target]]
    parts += [f" and {len(targets) - 8} more"] * (len(targets) > 8)
    notes = costs.in_words(ruleset, who, price)
    left = limits.left(who, use.name, use.power)
    notes.append(f"{left} left" if left else limits.why_unready(who, use.name, use.power))
    return [*parts, f" ({'; '.join(filter(None, notes))})" * any(notes)]


def _concentrate(fight: Fight[C], table: Table, use: Use) -> Fight[C]:
    fight = statuses.end(fight, table, use.owner, lambda status: status.name == CONCENTRATING)
    fight = follow_up(fight, table)
    # To the players it would tell of a foe's powers.
    status = Status(name=CONCENTRATING, holds=use.name, secret=not fight[use.owner].in_party)
    return statuses.give(fight, table, use.owner, status)


def needs_target(ruleset: Ruleset[Any], power: Power) -> bool:
    """Whether any step means those named in `use`, and not those whom an earlier test picked."""
    tested: dict[TestKind, bool] = {}
    for step in power.steps:
        is_picked = any(tested.get(b.test) for b in step.branches if isinstance(b, Outcome))
        if "target" in roles_in(ruleset, step) and not is_picked:
            return True
        command = command_of(ruleset, step.line)
        if command.verb.test:
            tested[command.verb.test] = command.rest.partition(" ")[0].lower() != "self"
    return False


def first_test(ruleset: Ruleset[Any], power: Power, start: int = 0) -> int:
    """The place of the step that takes leftover words: the first test, or else the first step."""
    commands = [command_of(ruleset, step.line) for step in power.steps]
    tests = (at for at, c in enumerate(commands) if c.verb.test or c.verb.name == "use")
    return next((at for at in tests if at >= start), 0)


def could_run(ruleset: Ruleset[Any], fight: Fight[Any], use: Use) -> bool:
    """Whether any step would be made, as far as can be told before the first is."""
    for step in use.power.steps:
        if any(isinstance(branch, Outcome) for branch in step.branches):
            continue
        roles: Roles | None = use.roles
        for branch in step.branches:
            if isinstance(branch, State) and roles is not None:
                roles = conditions.in_state(ruleset, fight, branch, use.owner, roles)
        if roles is not None and all(roles.get(role) for role in roles_in(ruleset, step)):
            return True
    return not use.power.steps


def _make_steps(
    fight: Fight[C], table: Table, use: Use, frame: Frame
) -> tuple[Fight[C], dict[TestKind, dict[Id, Decision]]]:
    """Also gives how its first tests came out, for a power of which this one is a step."""
    ruleset, begun = table.ruleset, len(table.events)
    latest: dict[TestKind, dict[Id, Decision]] = {}
    first: dict[TestKind, dict[Id, Decision]] = {}
    answers: dict[str, bool] = {}
    takes_words = first_test(ruleset, use.power) if use.power.steps else 0
    attacks: list[range] = []
    for place, step in enumerate(use.power.steps):
        roles = _let_through(fight, table, use, step, latest, answers)
        test = command_of(ruleset, step.line).verb.test
        frame.decisions = {}
        if roles is None and place == takes_words:
            takes_words = first_test(ruleset, use.power, place + 1)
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
                _keep_out_of_history(table, chosen)
        # A test that was skipped must not let an earlier one's branches through.
        latest |= {test: frame.decisions.get(test, {})} if test else frame.decisions
        first = frame.decisions | first
    if table.is_read:
        rows.fold_by_target(table.events, begun, frame, attacks)
    return fight, first


def with_words(line: str, words: str) -> str:
    """Leftover words follow the step's own, or say which status `clear target any` is to take."""
    return f"{line.removesuffix(' any')} {words}" if words else line


def _still_there(ruleset: Ruleset[Any], fight: Fight[Any], roles: Roles) -> Roles:
    """A later attack of the same power passes over those whom an earlier one has killed."""
    alive = [w for w in roles.get("target", ()) if w in fight and not ruleset.is_dead(fight[w])]
    return {**roles, "target": tuple(alive)}


def _keep_out_of_history(table: Table, since: int) -> None:
    """A word in the recalled line would go to the first test, whichever step it was for."""
    for place, (choice, word) in enumerate(table.choices[since:], since):
        if choice.fills == "word":
            table.choices[place] = replace(choice, fills="nothing"), word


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
            roles = conditions.after_test(branch, latest, use.owner, roles)
        elif isinstance(branch, State):
            roles = conditions.in_state(table.ruleset, fight, branch, use.owner, roles)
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
    seen, hurts = chain.seen, list(chain.hurts)
    try:
        after = table.ruleset.settle(run_line(fight, table, line), table)
        return follow_up(after, table, blames=True)
    except Nobody:
        return fight
    except Refusal as refusal:
        is_forgiven = use.is_triggered or (isinstance(refusal, Illegal) and not is_first)
        if not is_forgiven or table.is_reading or isinstance(refusal, TooLong):
            raise
        del table.events[logged:]
        chain.seen, chain.hurts = seen, hurts
        owner = "the scene" if use.owner == SCENE else fight[use.owner].name
        table.warn(f"{use.name}, of {owner}, skips `{line}`: {refusal}")
        return fight
