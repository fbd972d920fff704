"""What conditions and actions do to rolls, where a status's keys cannot say it.

These mostly turn on who gave the status. What they do as time passes is in `upkeep.py`.
"""

from collections.abc import Collection
from functools import lru_cache
from random import Random

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.library import Condition, Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.status_keys import status_of
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import listed
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import NONE, Modifiers

CHARMED = "charmed"
FRIGHTENED = "frightened"
GRAPPLED = "grappled"
POISONED = "poisoned"
PRONE = "prone"
UNCONSCIOUS = "unconscious"

DODGING = "dodging"
DISENGAGED = "disengaged"
ASSISTED = "assisted"
DISTRACTED = "distracted"
HIDING = "hiding"

HELP = "Help"


def sources(who: Fighter, name: str) -> list[Id | None]:
    return [status.source for status in who.statuses if status.name == name]


def source_names(fight: Fight, who: Fighter, name: str, otherwise: str) -> str:
    named = [fight[one].name for one in sources(who, name) if one is not None and one in fight]
    return listed(list(dict.fromkeys(named))) or otherwise


def is_immune(who: Fighter, name: str) -> bool:
    return name in who.immune or (name == POISONED and who.is_stone)


def is_afraid(fight: Fight, who: Fighter) -> bool:
    """A source of fear is taken to be in sight for as long as it is in the fight."""
    return any(
        not status.had_source
        if status.source is None or status.source not in fight
        else not fight[status.source].out
        for status in who.statuses
        if status.name == FRIGHTENED
    )


def _is_suspended(fight: Fight, who: Fighter, name: str, unafraid: bool) -> bool:
    if name == FRIGHTENED:
        return who.has(name) and (unafraid or not is_afraid(fight, who))
    return name == POISONED and who.is_stone


def on_roll(
    fight: Fight,
    who: Fighter,
    key: str,
    words: Collection[str],
    other: Id | None = None,
    *,
    unafraid: bool = False,
) -> Modifiers:
    """What their own statuses do to their attack, check or save."""
    if not (who.statuses or who.all_powers):
        return NONE
    found = modifiers.of(fight, who, key, words, other)
    dice = modifiers.dice_terms(fight, who)
    if not (dice or found.down):
        return found
    return found._replace(
        terms=(*found.terms, *dice),
        down=tuple(name for name in found.down if not _is_suspended(fight, who, name, unafraid)),
    )


def is_helped(who: Fighter, target: Fighter) -> bool:
    """Whether a friend's Help gives this attack advantage."""
    return bool({None, target.id} & set(sources(who, ASSISTED))) or is_opening(who, target)


def is_opening(who: Fighter, target: Fighter) -> bool:
    """Someone else on the attacker's side has distracted the target."""
    helpers = sources(target, DISTRACTED)
    return who.in_party != target.in_party and any(one != who.id for one in helpers)


def spend(who: Fighter, name: str, *aimed_at: Id | None) -> Fighter:
    """Without those instances of a status that have one of these sources."""
    kept = tuple(s for s in who.statuses if s.name != name or s.source not in aimed_at)
    return who if len(kept) == len(who.statuses) else replace(who, statuses=kept)


def with_usual_keys(table: Table, status: Status) -> Status:
    """Its own keys win over the library's, and a user's entry over the shipped one beneath it."""
    for usual in _usual(table.ruleset, table.library, status.name):
        keys, powers = {**usual.effects, **status.effects}, {**usual.powers, **status.powers}
        status = replace(status, effects=keys, powers=powers)
    return status


@lru_cache(maxsize=256)
def _usual(ruleset: Ruleset[Fighter], library: Library, name: str) -> list[Status]:
    entry, original = library.get(Condition, name), library.original(Condition, name)
    return [
        status_of(Table(ruleset, library, Random), condition)
        for condition in ((entry,) if entry is original else (entry, original))
        if condition and condition.sheet and condition.name.lower() == name
    ]


def adopt(fight: Fight, table: Table, who: Id, status: Status) -> Fight:
    """Give an action's status, in place of the same one from an earlier use."""
    fight = fight.put(spend(fight[who], status.name, status.source))
    return statuses.give(fight, table, who, status)


def inflict(fight: Fight, table: Table, who: Id, name: str, source: Id | None = None) -> Fight:
    """Give a condition by a rule, which, unlike the GM, respects immunity."""
    if fight[who].has(name) and source in (None, *sources(fight[who], name)):
        return fight
    if is_immune(fight[who], name):
        table.say(fight[who], f" cannot be {name}", tone="note")
        return fight
    table.say(fight[who], f" is {name}", tone="note")
    return statuses.give(fight, table, who, Status(name=name, source=source))
