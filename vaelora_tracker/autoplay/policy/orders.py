"""An action with its actor, and the ways to try one out before it is played."""

from functools import lru_cache
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.probe import Probed, probe
from vaelora_tracker.engine.requests import Choice
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import DryRun
from vaelora_tracker.language.action import Action
from vaelora_tracker.language.parsing import Command, parse
from vaelora_tracker.language.shared import turns
from vaelora_tracker.language.step import step
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.language.verb import Verbs
from vaelora_tracker.powers.outline import Outline, outline_of
from vaelora_tracker.powers.text import read_power


class Order(NamedTuple):
    """What the policy has chosen for someone. `str` gives the line that the GM would type."""

    actor: Combatant
    action: Action

    def __str__(self) -> str:
        return f"{'scene' if self.actor.id == SCENE else self.actor.tag}: {self.action}"


Done = set[tuple[Id, str | Action]]
"""What is not to be chosen again this round: free powers that were used, lesser actions that were
spent, and actions that the rules refused. Some games count none of these."""


class Usable(NamedTuple):
    """A power as the policy sees it."""

    name: str
    outline: Outline
    use: Action
    """The action that uses it, without targets."""


@lru_cache(maxsize=4096)
def usable(ruleset: Ruleset[Any], name: str, text: str) -> Usable:
    return Usable(name, outline_of(ruleset, read_power(text)), Action("use", (quote(name),)))


@lru_cache(maxsize=8192)
def command_for(ruleset: Ruleset[Any], line: str) -> Command:
    """Parse a line of the policy's, as the prompt would."""
    return parse(_verbs(ruleset), line)


@lru_cache
def _verbs(ruleset: Ruleset[Any]) -> Verbs:
    return Verbs((*turns.VERBS, *ruleset.powers.verbs))


class TakesDefaults(DryRun):
    """Takes the usual answer to each question, and so stops only at a roll."""

    is_brief = True

    def choose(self, choice: Choice) -> str:
        return choice.default


def try_line(
    ruleset: Ruleset[Any],
    library: Library,
    fight: Fight[Any],
    line: str,
    source: TakesDefaults | None = None,
) -> Probed:
    """Play a line as far as its first roll. With a `source`, the preview's words go there."""
    command = command_for(ruleset, line)
    return probe(
        ruleset,
        library,
        fight,
        lambda fight, table: step(fight, command, table),
        source=source or _Wordless(),
        is_read=source is not None,
    )


class _Wordless(TakesDefaults):
    def foresee(self, text: object, *, warns: bool) -> None:
        pass

    def foresee_all(self, parts: object) -> None:
        pass


def objection(ruleset: Ruleset[Any], library: Library, fight: Fight[Any], order: Order) -> str:
    """Return the refusal or the warning that an order meets before its dice, if it meets one."""
    tried = try_line(ruleset, library, fight, str(order))
    return str(tried.refusal or next(iter(tried.table.warnings), ""))
