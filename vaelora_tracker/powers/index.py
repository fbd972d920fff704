"""Who has anything for the listeners to do, and at which moment, so that the rest cost nothing."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id, Status
from vaelora_tracker.engine.filing import Filing, Labels
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.status_keys import sheet_keys
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers.modifiers import STAT_BLOCKS, in_force
from vaelora_tracker.powers.text import read_power

_HOLDS = "holds something"
USED_THIS_TURN = "has used a power that is limited by the turn"
ENDS_WITH_TURN = "has a status that ends with any turn"
OUT_OF_LINE = "has a status or a sheet that has yet to follow a change"
LEANS = "has a status that someone else keeps up"


def giver(source: Id | None) -> Hashable:
    """The label of those who are harmed or healed as this one's turn starts."""
    return "giver", source


class Triggers(NamedTuple):
    names: Mapping[str, Sequence[str]]
    """For each moment: the powers that wait for it."""
    watched: Labels
    """The moments that may set one off though they are not their owner's."""


def triggers_of(fight: Fight[Any], who: Combatant) -> Triggers:
    return _triggers(who.power_texts, STAT_BLOCKS.of(fight) == "auto")


@lru_cache(maxsize=4096)
def _triggers(texts: tuple[tuple[str, str], ...], with_imported: bool) -> Triggers:
    names: dict[str, list[str]] = {}
    watched = set()
    for name, text in texts:
        power = read_power(text)
        if power.mode != "off" and (with_imported or not power.imported):
            for when in {trigger.when for trigger in power.triggers}:
                names.setdefault(when, []).append(name)
            watched |= {one.when for one in power.triggers if not one.is_personal}
    return Triggers(names, tuple(watched))


def sheet_changes_of(
    ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant
) -> tuple[tuple[str, str], ...]:
    """What their statuses should be doing to their sheet."""
    named = {status.name: status for status in in_force(fight, who) if status.effects}
    return tuple([key for status in named.values() for key in sheet_keys(ruleset, status)])


def _is_lively(status: Status, roll_keys: Mapping[str, object]) -> bool:
    """Keys that only modify rolls are looked up when there is one, and need no upkeep."""
    return (
        bool(status.ends or status.damage or status.heal or status.holds)
        or status.held_by is not None
        or not status.effects.keys() <= roll_keys.keys()
    )


def by_duty(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant) -> Labels:
    if not (who.counters or who.changes or who.all_powers):
        keys = ruleset.status_keys
        if not (who.statuses and any(_is_lively(status, keys) for status in who.statuses)):
            return ()
    if who.id == SCENE:
        return ()
    return (_HOLDS, *triggers_of(fight, who).watched, *_upkeep(ruleset, fight, who))


def _upkeep(ruleset: Ruleset[Any], fight: Fight[Any], who: Combatant) -> Iterator[Hashable]:
    texts = who.all_powers
    for name, spent in who.expended.items():
        if spent.times and name in texts and read_power(texts[name]).per == "turn":
            yield USED_THIS_TURN
    for status in in_force(fight, who):
        if status.at == "giver":
            yield giver(status.source)
        if "turn" in status.ends:
            yield ENDS_WITH_TURN
        if status.held_by is not None or "giverfalls" in status.ends:
            yield LEANS
        came_with = status.effects.get("with")
        if (came_with and not who.has(came_with)) or (status.holds and ruleset.is_down(who)):
            yield OUT_OF_LINE
    if sheet_changes_of(ruleset, fight, who) != who.changes:
        yield OUT_OF_LINE


def duties(fight: Fight[Any], table: Table) -> Filing:
    """The scene is not among them."""
    return fight.filed(by_duty, table.ruleset)


def has_scene(fight: Fight[Any]) -> bool:
    return bool(fight.scene.powers or fight.scene.counters)


def is_holder(fight: Fight[Any], table: Table, who: Id) -> bool:
    return bool(duties(fight, table).labels.get(who))


def bearers(fight: Fight[Any], table: Table) -> Sequence[Id]:
    """The holders without the scene."""
    return duties(fight, table).get(_HOLDS, ())


def holders(fight: Fight[Any], table: Table) -> Sequence[Id]:
    """The scene first, then as added."""
    return (*[SCENE] * has_scene(fight), *bearers(fight, table))


def waiting_for(fight: Fight[Any], table: Table, when: str, whose: Id) -> list[tuple[Id, str]]:
    """Each power and its owner. Whoever the moment is about reacts before those who only see it."""
    owners = duties(fight, table).get(when, ())
    if fight.scene.powers:
        owners = (SCENE, *owners)
    if whose in fight and whose != SCENE:
        owners = (whose, *[who for who in owners if who != whose]) if owners else (whose,)
    return [
        (owner, name)
        for owner in owners
        if (who := fight.holder(owner)).all_powers
        for name in triggers_of(fight, who).names.get(when, ())
    ]
