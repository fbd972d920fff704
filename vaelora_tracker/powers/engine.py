"""Fitting powers into a system: their sheet keys, their listeners and their commands."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

from vaelora_tracker.engine.chain import Frame, TestKind
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.moments import by_moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import Asked, DryRun
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Illegal
from vaelora_tracker.language.shared import SHARED_VERBS
from vaelora_tracker.language.step import System
from vaelora_tracker.language.verb import Verb, Verbs
from vaelora_tracker.powers import completion, display, redirects, upkeep, using, verbs
from vaelora_tracker.powers.checking import NOT_STEPS
from vaelora_tracker.powers.fields import power_fields
from vaelora_tracker.powers.steps import run_line

_INSTEAD = {
    "use": redirects.instead_of_use,
    "cast": using.reach,
    "feat": using.reach,
    "attack": redirects.instead_of_attack,
    "move": verbs.go_to_zone,
}
_COMPLETE_INSTEAD = {
    "cast": completion.in_use,
    "feat": completion.in_use,
    "attack": completion.in_attack,
    "move": completion.in_move,
}
_TESTS: dict[str, TestKind] = {
    **dict.fromkeys(("attack", "grapple", "challenge"), "attack"),
    **dict.fromkeys(("check", "save"), "check"),
}


class Engine:
    """What the layers below need of powers, as `Ruleset.powers`."""

    def __init__(self, ruleset: Ruleset[Any], own_verbs: Iterable[Verb]) -> None:
        self._ruleset = ruleset
        shared = [v for v in (*SHARED_VERBS, verbs.POWER) if v.name not in NOT_STEPS]
        own = [verb for verb in own_verbs if verb is not verbs.POWER]
        self.verbs = Verbs((*(v for v in shared if not v.app), *verbs.STEPS, *own))
        self.listeners = by_moment((*ruleset.power_listeners, *upkeep.LISTENERS))

    def facts(self, who: Combatant) -> dict[str, object]:
        return display.facts(who)

    def sheet_rows(self, who: Combatant) -> list[tuple[str, str]]:
        return display.sheet_rows(self._ruleset, who)

    def roster_notes(self, who: Combatant) -> list[str]:
        return display.roster_notes(who)

    def offers(self, fight: Fight[Any]) -> list[str]:
        every = (one for who in (fight.scene, *fight) for one in display.powers_of(who))
        return [one.name for one in every if one.power.triggers and one.power.is_offer]

    def try_test(
        self, fight: Fight[Any], table: Table, who: Id, test: str, difficulty: int
    ) -> None:
        if table.is_read:
            probe = Table(self._ruleset, table.library, Random, DryRun())
            probe.chain.frames.append(Frame(who, test))
            with suppress(Asked, Illegal):
                run_line(fight, probe, self._ruleset.test_line(test, difficulty))


def with_powers(system: System) -> System:
    """Call it once for a system."""
    ruleset = system.ruleset
    own = tuple(_joined(system.verbs))
    ruleset.fields += power_fields(ruleset)
    ruleset.powers = Engine(ruleset, own)
    return System(ruleset, own)


def _joined(own: tuple[Verb, ...]) -> Iterator[Verb]:
    """A system's own `use`, `cast`, `feat`, `attack` and `move` look for a power or zone first."""
    names = {verb.name for verb in own}
    yield from (verbs.POWER, verbs.COUNT)
    if "use" not in names:
        yield replace(
            verbs.USE, aliases=tuple(word for word in ("cast", "feat") if word not in names)
        )
    if "move" not in names:
        yield verbs.MOVE
    for verb in own:
        if verb.name == "use":
            verb = _also_for_powers(verb, names)
        yield replace(
            verb,
            instead=_INSTEAD.get(verb.name),
            complete_instead=_COMPLETE_INSTEAD.get(verb.name),
            test=_TESTS.get(verb.name),
        )


def _also_for_powers(own: Verb, names: set[str]) -> Verb:
    (text,) = own.args
    return replace(
        own,
        help=f"{verbs.USE.help} With no such power: {own.help[:1].lower()}{own.help[1:]}",
        args=(replace(text, shown=verbs.USE.args[0].shown, complete=completion.in_use),),
        aliases=("feat",) * ("feat" not in names),
        rolls_text=True,
    )
