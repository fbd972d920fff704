"""Who and what the players can see. Everything they are shown is worked out from that alone."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from vaelora_tracker.core.fight import C, Combatant, Fight, Id
from vaelora_tracker.core.text import fold

_WORD = re.compile(r"\w+")
_TELLING = 4
"""A word shorter than this, such as `of` or `the`, names nobody."""


def is_seen(who: Combatant) -> bool:
    """Anyone out may be lying in wait, except a player's own character."""
    return not who.hidden and (not who.out or who.side == "pc")


def sees(fight: Fight[Any], who: Id | None) -> bool:
    return who is not None and who in fight and is_seen(fight[who])


def as_seen(fight: Fight[C]) -> Fight[C]:
    """The fight as it would be without the unseen and without secret statuses."""
    betrays = _betrayer(fight)
    seen = {}
    for who in filter(is_seen, fight):
        kept = tuple(s for s in who.statuses if not s.secret and not betrays(s.name))
        seen[who.id] = who if len(kept) == len(who.statuses) else replace(who, statuses=kept)

    def only(ids: Iterable[Id]) -> tuple[Id, ...]:
        return tuple(who for who in ids if who in seen)

    return replace(
        fight,
        title="",
        reminders=(),
        combatants=seen,
        active=fight.active if fight.active in seen else None,
        triggered=fight.triggered if fight.triggered in seen else None,
        passed=only(fight.passed),
        late=only(fight.late),
        delayed=only(fight.delayed),
        waiting=only(fight.waiting),
        called=only(fight.called),
    )


def _words(text: str) -> set[str]:
    return set(map(fold, _WORD.findall(text)))


def _betrayer(fight: Fight[Any]) -> Callable[[str], bool]:
    """A test of whether a status, such as `marked by the lurker`, names someone unseen."""
    unseen = {name for c in fight if not is_seen(c) for name in (c.name, c.base_name)}
    if not unseen:
        return lambda text: False
    known = {name for c in fight if is_seen(c) for name in (c.name, c.base_name)}
    names = set(map(fold, unseen)) - set(map(fold, known))
    parts = {word for word in _words(" ".join(unseen)) if len(word) >= _TELLING}
    parts -= _words(" ".join(known))

    def betrays(text: str) -> bool:
        words = _words(text)
        # Plain `poison` does not give a Poison Toad away.
        return (len(words) > 1 and bool(words & parts)) or any(
            name in words or (len(name) >= _TELLING and name in fold(text)) for name in names
        )

    return betrays


def _number(who: Combatant) -> int | None:
    """The number that `add` gave them, unless they have been renamed since."""
    found = re.fullmatch(f"{re.escape(who.added_as)} ([0-9]{{1,9}})", who.name)
    return int(found[1]) if found else None


def shown_names(fight: Fight[Any], was_seen: Callable[[Id], bool]) -> dict[Id, str]:
    """A number that counts someone never seen is left off. It is never swapped for another,
    or the players' Rat 1 would be the GM's Rat 2."""
    kin = Counter(fold(c.base_name) for c in fight if is_seen(c))
    first_unseen: dict[str, int] = {}
    for who in fight:
        key = fold(who.base_name)
        if not is_seen(who) and kin[key] and not was_seen(who.id):
            number = _number(who) or 0
            first_unseen[key] = min(first_unseen.get(key, number), number)
    names = {}
    for who in filter(is_seen, fight):
        gap = first_unseen.get(fold(who.base_name))
        tells = gap is not None and (_number(who) or 0) > gap
        names[who.id] = who.base_name if tells else who.name
    return names
