"""What the players can see, and the facts that the fight keeps about what they have seen."""

import re
from collections.abc import Iterable
from typing import Any

from vaelora_tracker.engine.fight import C, Combatant, Fight, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold

_WORD = re.compile(r"[^\W\d]+")
_NAMES_NOBODY = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "s", "the", "to"}
_LONG = 4
"""A name of this length counts even inside another word, as in `lurkerbite`."""


def is_seen(who: Combatant) -> bool:
    """Whether they are in the open. Anyone out may be lying in wait, except a player character."""
    return not who.hidden and (not who.out or who.side == "pc")


def is_shown(fight: Fight[Any], who: Combatant) -> bool:
    """Whether the players' view lists them. Before `start`, a foe must have been revealed."""
    return is_seen(who) and (fight.running or who.in_party or who.met)


def is_known(fight: Fight[Any], who: Combatant) -> bool:
    """Whether the players have seen them, now or earlier."""
    return who.met or is_shown(fight, who)


def number_of(who: Combatant) -> int:
    """Return the number that `add` gave them; 0 if none, or if they have been renamed since."""
    stem, _, number = who.name.rpartition(" ")
    return int(number) if stem == who.added_as and re.fullmatch("[0-9]{1,9}", number) else 0


def _words(text: str) -> set[str]:
    return set(map(fold, _WORD.findall(text))) - _NAMES_NOBODY


def _names(everyone: Iterable[Combatant]) -> tuple[set[str], set[str]]:
    """Return their whole names, and the words in them."""
    names = {name for who in everyone for name in (who.name, who.base_name)}
    return set(map(fold, names)), _words(" ".join(names))


def giveaways(fight: Fight[C], text: str) -> tuple[str, ...]:
    """Return the words of a text, such as `marked by the hag`, that name someone never seen."""
    names, parts = _names(c for c in fight if not is_known(fight, c))
    if not names:
        return ()
    words = _words(text)
    said = words | {word.removesuffix("s") for word in words}
    found = {name for name in names if name in said or (len(name) >= _LONG and name in fold(text))}
    if len(_WORD.findall(text)) > 1:  # Plain `poison` does not give a Poison Toad away.
        found |= said & parts
    return tuple(sorted(found.difference(*_names(c for c in fight if is_known(fight, c)))))


def remember(before: Fight[C], after: Fight[C]) -> Fight[C]:
    """Note who has gone out of sight, and lift the secrets that waited for someone to appear."""
    has_appeared = False
    for who in after:
        old = before.combatants.get(who.id)
        if old is who and before.running == after.running:
            continue
        was_shown = old is not None and is_shown(before, old)
        if is_shown(after, who):
            has_appeared |= not was_shown
        elif was_shown and not who.met and (after.running or not before.running):
            after = after.put(replace(who, met=True))
    if after.running or after.numbers:
        for gone in before.combatants.keys() - after.combatants.keys():
            if not (before[gone].met or is_seen(before[gone])):
                after = replace(after, unmet=with_unmet(after, [before[gone]]))
    return _lift(after) if has_appeared else after


def with_unmet(fight: Fight[C], strangers: Iterable[Combatant]) -> dict[str, int]:
    """Return under each name, the lowest number borne by someone whom the players never saw."""
    lowest = dict(fight.unmet)
    for who in strangers:
        key, number = fold(who.base_name), number_of(who)
        lowest[key] = min(lowest.get(key, number), number)
    return lowest


def _lift(fight: Fight[C]) -> Fight[C]:
    def lifted(status: Status) -> Status:
        if not status.giveaways:
            return status
        left = set(status.giveaways).difference(*_names(c for c in fight if is_shown(fight, c)))
        return replace(status, giveaways=tuple(sorted(left)), secret=bool(left))

    bearers = [c for c in fight if any(status.giveaways for status in c.statuses)]
    return fight.put(*(replace(c, statuses=tuple(map(lifted, c.statuses))) for c in bearers))
