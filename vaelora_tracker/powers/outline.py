"""What a power's steps tell without being run: whether it needs a target, and what it is for."""

import re
from functools import lru_cache
from typing import Any

from vaelora_tracker.engine.chain import TestKind
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.powers.branches import Outcome
from vaelora_tracker.powers.steps import command_of, roles_in
from vaelora_tracker.powers.text import Power, Step

_TYPE = re.compile(r"\btype=(\w+)")


_BOON = re.compile(r"\b(?:heal|resist|immune|trait)=|against=(?:-|dis)|(?<!against)=(?:\+|adv)")


_HELPS = ("heal", "clear", "stabilize")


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


def helps(ruleset: Ruleset[Any], power: Power) -> bool:
    """Whether it is for a friend: it tests and harms nobody else, and heals or does a favour."""
    commands = [command_of(ruleset, step.line) for step in power.steps]
    aimed = [command for command in commands if "target" in command.rest.lower()]
    if any(command.verb.test or command.verb.name in ("damage", "use") for command in aimed):
        return False
    return any(c.verb.name in _HELPS or _BOON.search(c.rest.lower()) for c in aimed)
