"""Decides whom a step's branches let through, and holds the state of a power as it runs."""

import operator
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from msgspec import field

from vaelora_tracker.engine import places
from vaelora_tracker.engine.chain import Frame, TestKind
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id, Offer
from vaelora_tracker.engine.report import own_facts
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.stakes import Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.powers import counters, values
from vaelora_tracker.powers.outline import Outline, StepOutline
from vaelora_tracker.powers.text import (
    PLACE_STATES,
    Branch,
    Chosen,
    Comparison,
    Marked,
    Power,
    Result,
    State,
    YesNo,
)

Roles = Mapping[str, tuple[Id, ...]]
Decisions = Mapping[Id, Decision]

STATES = (
    *("hurt", "bloodied", "down", "dying", "dead", "hidden", "surprised", "active"),
    *(*PLACE_STATES, "pc", "foe", "ally"),
)
SIDE_STATES = ("down", "half down")
_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


class Use(NamedTuple):
    """One use of a power: whose it is, whom it is for, and what was typed with it."""

    owner: Id
    name: str
    power: Power
    roles: Roles = MappingProxyType({})
    words: tuple[str, ...] = ()
    """What was left over in the command, each for the first step that takes it."""
    answers: tuple[str, ...] = ()
    """`yes` or `no` for each of its questions, as far as they were given."""
    is_triggered: bool = False
    as_attack: bool = False
    """Its first attack is paid for as any attack is, and the power takes no action of its own."""
    values: Mapping[str, int] = MappingProxyType({})
    """What its steps may read of the moment that set it off."""
    slot: str = ""
    """The slot that is to pay for it, if one was named."""
    offer: Offer | None = None
    """The waiting offer that it takes."""
    is_chosen: bool = False
    """It was offered and taken, which says yes to what the tracker could not see."""


class PowerFrame(Frame, kw_only=True):
    """A power while it runs, with all that its branches look back at."""

    use: Use
    outline: Outline
    place: int = 0
    """That of the step at hand."""
    latest: dict[TestKind, Decisions] = field(default_factory=dict)
    """How the nearest earlier test of each kind came out."""
    nearest: Decisions = field(default_factory=dict)
    """The same for the nearest of either kind."""
    answers: dict[str, bool] = field(default_factory=dict)
    choice: str = ""
    """What the step `choose` has picked."""
    another: tuple[Id, ...] = ()
    words_left: list[str] = field(default_factory=list)
    has_rolled: bool = False
    """Its owner has made a test in this use."""
    has_acted: bool = False
    """One of its steps has been made."""
    is_declared: bool = False
    """It is paid for, and no step is made until those who could `negate` it have been heard."""
    is_negated: bool = False


def let_through(
    fight: Fight[Any], table: Table, frame: PowerFrame, step: StepOutline, *, asks: bool = True
) -> Roles | None:
    """Returns the roles within the step's branches, or None if they hold for nobody.

    Unless it `asks`, whatever only the GM could say is taken to hold.
    """
    roles: Roles | None = frame.use.roles
    if frame.another:
        roles = {**frame.use.roles, "another": frame.another}
    for branch in step.step.branches:
        if roles is None:
            break
        roles = _narrowed(fight, table, frame, step, branch, roles, asks)
    return roles


def _narrowed(
    fight: Fight[Any],
    table: Table,
    frame: PowerFrame,
    step: StepOutline,
    branch: Branch,
    roles: Roles,
    asks: bool,
) -> Roles | None:
    moment = frame.use.values
    match branch:
        case Result() if branch.test in step.tests_before:
            tested = frame.latest.get(branch.test, {})
            held = [
                who
                for who, decision in tested.items()
                if decision.won == branch.won and decision.margin >= branch.margin
            ]
            return _after_test(frame, roles, tested, held)
        case Result():
            holds = moment.get(branch.word, -1) >= branch.margin
        case Marked() | State(subject="roll") if step.tests_before:
            tested = frame.nearest
            is_narrowed = roles.get("target") is not frame.use.roles.get("target")
            held = [
                who
                for who, decision in tested.items()
                if _is_of(decision, branch) != branch.negated
                and (not is_narrowed or who in (frame.owner, *roles["target"]))
            ]
            return _after_test(frame, roles, tested, held)
        case Marked():
            holds = (branch.mark in moment) != branch.negated
        case State(subject="roll"):
            holds = (f"roll {branch.state}" in moment) != branch.negated
        case State(subject="foes" | "party"):
            holds = _side_holds(table.ruleset, fight, branch) != branch.negated
        case State():
            return _in_state(fight, table, frame, branch, roles, asks)
        case Comparison():
            return _compared(fight, table, frame, branch, roles)
        case Chosen():
            holds = not asks or (fold(frame.choice) == fold(branch.word)) != branch.negated
        case YesNo():
            holds = not asks or _answer(fight, table, frame, branch.text) != branch.negated
    return roles if holds else None


def _is_of(decision: Decision, branch: Marked | State) -> bool:
    if isinstance(branch, Marked):
        return branch.mark in decision.values
    return fold(branch.state) in map(fold, decision.words)


def _after_test(frame: Frame, roles: Roles, tested: Decisions, held: list[Id]) -> Roles | None:
    if not held:
        return None
    return roles if list(tested) == [frame.owner] else {**roles, "target": tuple(held)}


def aim(frame: PowerFrame, roles: Roles) -> None:
    """Sets whom the step at hand is for, and what its values read of the nearest test."""
    frame.roles = roles
    if frame.outline.reads and frame.nearest:
        own = (frame.nearest[who] for who in roles.get("target", ()) if who in frame.nearest)
        decision = next(own, None) or next(iter(frame.nearest.values()))
        unset = dict.fromkeys((*frame.marks, "successes"), 0)
        frame.values = {**frame.values, **unset, **decision.values, "margin": decision.margin}


def _compared(
    fight: Fight[Any], table: Table, frame: PowerFrame, branch: Comparison, roles: Roles
) -> Roles | None:
    def holds(within: Roles) -> bool:
        aim(frame, within)
        left, right = (values.number(fight, table, frame, t) for t in (branch.left, branch.right))
        return bool(_SIGNS[branch.sign](left, right)) != branch.negated

    targets = roles.get("target", ())
    if len(targets) < 2:
        return roles if holds(roles) else None
    held = tuple(who for who in targets if holds({**roles, "target": (who,)}))
    return {**roles, "target": held} if held else None


def _in_state(
    fight: Fight[Any], table: Table, frame: PowerFrame, branch: State, roles: Roles, asks: bool
) -> Roles | None:
    def holds(who: Combatant) -> bool:
        word = fold(branch.state)
        if name := counters.find(who, word, whole=True):
            left = who.counters[name].left
            return (left >= (1 if branch.least is None else branch.least)) != branch.negated
        if who.id == SCENE or branch.least is not None:
            return branch.negated
        if any(fold(status.name) == word for status in who.statuses):
            return not branch.negated
        if branch.is_label:
            return branch.negated
        if not branch.is_flanking:
            return _is(table.ruleset, fight, frame.owner, who, word) != branch.negated
        is_so = _is_flanked(table.ruleset, fight, frame.owner, who)
        if is_so is None and asks and not frame.use.is_chosen:
            is_so = _answer(fight, table, frame, f"Is an ally within 5 feet of {who.name}?")
        return (not asks and is_so is None) or (is_so is not False) != branch.negated

    fixed = {"self": (frame.owner,), "scene": (SCENE,)}
    subjects = fixed.get(branch.subject) or roles.get(branch.subject, ())
    held = tuple(w for w in subjects if (w == SCENE or w in fight) and holds(fight.holder(w)))
    if not held:
        return None
    return roles if branch.subject in fixed else {**roles, branch.subject: held}


def _is_flanked(ruleset: Ruleset[Any], fight: Fight[Any], owner: Id, who: Combatant) -> bool | None:
    """Whether an able opponent, other than the owner, is in melee with them.

    None in a fight without zones, where only the GM can tell.
    """
    if not places.has_zones(fight):
        return None
    rivals = [c for c in places.engaged(ruleset, fight, who) if c.in_party != who.in_party]
    return any(c.id != owner and not ruleset.is_incapacitated(fight, c) for c in rivals)


def _is(ruleset: Ruleset[Any], fight: Fight[Any], owner: Id, who: Combatant, word: str) -> bool:
    match word:
        case "hurt":
            return operator.lt(*ruleset.health(who))  # type: ignore[no-any-return]
        case "bloodied":
            holds = ruleset.is_bloodied(who)
        case "down":
            holds = ruleset.is_down(who)
        case "dying":
            holds = ruleset.is_dying(who)
        case "dead":
            holds = ruleset.is_dead(who)
        case "hidden":
            return who.hidden
        case "surprised":
            return who.surprised
        case "active":
            return fight.active == who.id
        case "engaged":
            return bool(who.engaged) if owner in (who.id, SCENE) else owner in who.engaged
        case _:
            holds = word == who.side
    if holds or word in ruleset.states(fight, who):
        return True
    facts = own_facts(ruleset, fight, who).values()
    return any(fold(fact) == word for fact in facts if isinstance(fact, str))


def _side_holds(ruleset: Ruleset[Any], fight: Fight[Any], branch: State) -> bool:
    """Whether enough of a side are down or have fled. Those yet to arrive do not count."""
    is_party = branch.subject == "party"
    side = [c for c in fight if c.in_party == is_party and c.out != "waiting" and c.id != SCENE]
    lost = sum(1 for who in side if who.out or ruleset.is_down(who))
    return bool(side) and lost * (2 if branch.state == "half down" else 1) >= len(side)


def _answer(fight: Fight[Any], table: Table, frame: PowerFrame, question: str) -> bool:
    use, answers = frame.use, frame.answers
    if question not in answers:
        if len(answers) < len(use.answers):
            word = use.answers[len(answers)]
        else:
            choice = Choice(
                text=f"{fight.holder(use.owner).name}, {use.name}: {question}",
                options=(Option("yes"), Option("no")),
                default="no",
                fills="nothing" if use.is_triggered else "word",
            )
            word = table.ask(choice)
        table.say(f"{question} {word.capitalize()}", tone="note")
        answers[question] = word == "yes"
    return answers[question]
