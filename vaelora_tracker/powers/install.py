"""Fits powers into a system: their sheet keys, their listeners and their commands."""

from collections.abc import Iterable, Iterator
from typing import Any

from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.moments import When, by_moment
from vaelora_tracker.engine.probe import probe
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Illegal
from vaelora_tracker.language.action import read_action
from vaelora_tracker.language.shared import SHARED_VERBS
from vaelora_tracker.language.step import System
from vaelora_tracker.language.verb import Verb, Verbs
from vaelora_tracker.powers import blows, completion, display, occasions, upkeep, use_verb, verbs
from vaelora_tracker.powers.checker import NOT_STEPS
from vaelora_tracker.powers.renaming import Renaming
from vaelora_tracker.powers.steps import run_action

_INSTEAD = {
    "use": (use_verb.instead_of_use, None),
    "cast": (use_verb.instead_of_cast, completion.in_use),
    "feat": (use_verb.instead_of_cast, completion.in_use),
    "attack": (use_verb.instead_of_attack, completion.in_attack),
}


class PowerRules:
    """What the layers below need of powers, as `Ruleset.powers`."""

    def __init__(self, ruleset: Ruleset[Any], own_verbs: Iterable[Verb]) -> None:
        self._ruleset = ruleset
        shared = [verb for verb in SHARED_VERBS if verb.name not in NOT_STEPS and not verb.app]
        own = [verb for verb in own_verbs if verb is not verbs.POWER]
        self.verbs = Verbs((*shared, *own, *verbs.STEPS, *blows.STEPS))
        self.listeners = by_moment(upkeep.LISTENERS)

    def waited_for(self, who: Combatant) -> frozenset[When]:
        return upkeep.waited_for(self._ruleset, who)

    def facts(self, who: Combatant) -> dict[str, object]:
        return display.facts(who)

    def sheet_rows(self, who: Combatant) -> list[tuple[str, str]]:
        return display.sheet_rows(self._ruleset, who)

    def brief_rows(self, who: Combatant) -> list[tuple[str, str]]:
        return display.sheet_rows(self._ruleset, who, brief=True)

    def roster_notes(self, who: Combatant) -> list[str]:
        return display.roster_notes(who)

    def offers(self, fight: Fight[Any]) -> list[str]:
        every = (one for who in (fight.scene, *fight) for one in display.powers_of(who))
        triggered = (one for one in every if one.power.triggers)
        return [one.name for one in triggered if one.power.is_offer or one.power.minds_flanking]

    def check_using(self, fight: Fight[Any], table: Table, command: Any) -> None:
        occasions.check_using(fight, table, command)

    def with_names(self, before: Fight[Any], after: Fight[Any], text: str) -> str:
        return Renaming(self._ruleset, before, after).power(text)

    def try_test(
        self, fight: Fight[Any], table: Table, who: Id, test: str, difficulty: int
    ) -> None:
        if table.chain.frames and not table.chain.frames[-1].is_draft:
            return  # A power's own were tried when it was given.
        action = read_action(self._ruleset.test_line(test, difficulty))
        refusal = probe(
            self._ruleset,
            table.library,
            fight,
            lambda fight, table: run_action(fight, table, action),
            frames=[Frame(who, test)],
        ).refusal
        if refusal and not isinstance(refusal, Illegal):
            raise refusal


def with_powers(system: System) -> System:
    """Returns the system with powers in it. Call it once for each."""
    ruleset = system.ruleset
    own = tuple(_joined(system.verbs))
    ruleset.fields += verbs.power_fields(ruleset)
    ruleset.powers = PowerRules(ruleset, own)
    return System(ruleset, tuple(verb for verb in own if not verb.is_step_only))


def _joined(own: tuple[Verb, ...]) -> Iterator[Verb]:
    """A system's own `use`, `cast`, `feat` and `attack` look for a power first."""
    names = {verb.name for verb in own}
    feat = () if "feat" in names else ("feat",)
    yield from (verbs.POWER, verbs.COUNT)
    if "use" not in names:
        yield replace(verbs.USE, aliases=feat)
    if "cast" not in names:
        yield verbs.CAST
    for verb in own:
        if verb.name == "use":
            verb = _also_for_powers(verb, feat)
        instead, complete = _INSTEAD.get(verb.name, (verb.instead, verb.complete_instead))
        yield replace(verb, instead=instead, complete_instead=complete)


def _also_for_powers(own: Verb, aliases: tuple[str, ...]) -> Verb:
    (text,) = own.args
    return replace(
        own,
        help=f"{verbs.USE.help} With no such power: {own.help[:1].lower()}{own.help[1:]}",
        args=(replace(text, shown=verbs.USE.args[0].shown, complete=completion.in_use),),
        aliases=aliases,
        rolls_text=True,
    )
