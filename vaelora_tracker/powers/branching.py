"""Whom a step's branches let through."""

from collections.abc import Mapping, Sequence
from typing import Any

from vaelora_tracker.engine.chain import Decision, TestKind
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.powers import counters
from vaelora_tracker.powers.branches import Outcome, State

Roles = Mapping[str, tuple[Id, ...]]
STATES = (
    "hurt",
    "bloodied",
    "down",
    "dying",
    "dead",
    "hidden",
    "surprised",
    "active",
    "pc",
    "foe",
    "ally",
)
SIDE_STATES = ("down", "half down")


def after_test(
    branch: Outcome, decisions: Mapping[TestKind, Mapping[Id, Decision]], owner: Id, roles: Roles
) -> Roles | None:
    """The roles within the branch; None if it holds for nobody."""
    tested = decisions.get(branch.test, {})
    held = [
        who for who, (won, by, *_) in tested.items() if won == branch.won and by >= branch.margin
    ]
    if not held:
        return None
    return roles if list(tested) == [owner] else {**roles, "target": tuple(held)}


def in_state(
    ruleset: Ruleset[Any], fight: Fight[Any], branch: State, owner: Id, roles: Roles
) -> Roles | None:
    if branch.subject in ("foes", "party"):
        return roles if _side_holds(ruleset, fight, branch) != branch.negated else None
    fixed = {"self": (owner,), "scene": (SCENE,)}
    subjects = fixed.get(branch.subject) or roles.get(branch.subject, ())
    held = tuple(
        who
        for who in subjects
        if (who == SCENE or who in fight)
        and _holds(ruleset, fight, fight.holder(who), branch) != branch.negated
    )
    if not held:
        return None
    return roles if branch.subject in fixed else {**roles, branch.subject: held}


def _holds(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant, branch: State) -> bool:
    word = fold(branch.state)
    if name := counters.find(who, word, whole=True):
        return who.counters[name].left >= (1 if branch.least is None else branch.least)
    if who.id == SCENE or branch.least is not None:
        return False
    return any(fold(status.name) == word for status in who.statuses) or word in _states(
        ruleset, fight, who
    )


def _states(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant) -> Sequence[str]:
    left, full = ruleset.health(who)
    shared = {
        "hurt": left < full,
        "bloodied": ruleset.is_bloodied(who),
        "down": ruleset.is_down(who),
        "dying": ruleset.is_dying(who),
        "dead": ruleset.is_dead(who),
        "hidden": who.hidden,
        "surprised": who.surprised,
        "active": fight.active == who.id,
        who.side: True,
    }
    own = [fold(value) for value in ruleset.facts(fight, who).values() if isinstance(value, str)]
    return [*(word for word, holds in shared.items() if holds), *own]


def _side_holds(ruleset: Ruleset[Any], fight: Fight[Any], branch: State) -> bool:
    """Those who have yet to arrive do not count; those who have fled are as good as down."""
    is_party = branch.subject == "party"
    side = [c for c in fight if c.in_party == is_party and c.out != "waiting" and c.id != SCENE]
    lost = sum(1 for who in side if who.out or ruleset.is_down(who))
    return bool(side) and lost * (2 if branch.state == "half down" else 1) >= len(side)
