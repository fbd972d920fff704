"""The fight as the players see it. Everything that they are shown is worked out from that alone."""

from collections.abc import Iterable
from typing import Any

from vaelora_tracker.core.fight import C, Fight, Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.sight import is_known, is_seen, number_of, with_unmet
from vaelora_tracker.core.text import fold


def sees(fight: Fight[Any], who: Id | None) -> bool:
    return who is not None and who in fight and is_seen(fight[who])


def without_secrets(who: C) -> C:
    kept = tuple(status for status in who.statuses if not status.secret)
    return who if len(kept) == len(who.statuses) else replace(who, statuses=kept)


def as_seen(fight: Fight[C]) -> Fight[C]:
    """The fight as it would be without the unseen and without secret statuses."""
    seen = {who.id: without_secrets(who) for who in fight if is_seen(who)}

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


def shown_names(fight: Fight[Any]) -> dict[Id, str]:
    """Those in sight. A number that counts someone never seen is left off. It is never swapped
    for another, or the players' Rat 1 would be the GM's Rat 2."""
    first_unmet = with_unmet(fight, (who for who in fight if not is_known(who)))
    names = {}
    for who in filter(is_seen, fight):
        gap = first_unmet.get(fold(who.base_name)) if first_unmet else None
        names[who.id] = who.base_name if gap is not None and number_of(who) > gap else who.name
    return names
