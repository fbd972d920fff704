"""The fight as the players see it. Everything that they are shown is worked out from that alone."""

from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import Any

from vaelora_tracker.engine.fight import EMPTY_SCENE, C, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sheet_changes import rewrite
from vaelora_tracker.engine.sight import is_known, is_shown, number_of, with_unmet
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.powers.text import read_power


def sees(fight: Fight[Any], who: Id | None) -> bool:
    return who is not None and who in fight and is_shown(fight, fight[who])


def whose_turn(fight: Fight[Any]) -> tuple[Id, ...]:
    """Return the active one, and the rest of their mob."""
    return () if fight.active is None else (fight.active, *fight.sharing)


def without_secrets(who: C) -> C:
    """Take their secret statuses, counters and powers away."""
    return replace(
        who,
        statuses=tuple(status for status in who.statuses if not status.secret),
        counters={name: counter for name, counter in who.counters.items() if not counter.secret},
        powers={name: text for name, text in who.powers.items() if name not in who.secret_powers},
        brought={name: own for name, own in who.brought.items() if name not in who.secret_powers},
    )


def _without_secret_changes(ruleset: Ruleset[C], fight: Fight[C], who: C) -> C:
    """Undo what secrets such as `health=-2` wrote on the sheet, where a player would notice it."""
    secret = [key for status in who.statuses if status.secret for key in status.effects.items()]
    texts = (text for name, text in who.powers.items() if name in who.secret_powers)
    secret += [key for text in texts for key in read_power(text).always.items()]
    public = [change for change in who.changes if change not in secret]
    if len(public) < len(who.changes):
        with suppress(Refusal):  # Only gear needs the library, and the view shows none.
            return rewrite(fight, Table(ruleset, Library(), Random), who.id, public)[who.id]
    return who


def _seen(ruleset: Ruleset[C], fight: Fight[C], who: C) -> C:
    if who.changes:
        who = _without_secret_changes(ruleset, fight, who)
    return without_secrets(who)


def as_seen(ruleset: Ruleset[C], fight: Fight[C]) -> Fight[C]:
    """Return the fight as it would be without the unseen, the scene and all that is secret."""
    seen = {who.id: _seen(ruleset, fight, who) for who in fight if is_shown(fight, who)}

    def only(ids: Iterable[Id]) -> tuple[Id, ...]:
        return tuple(who for who in ids if who in seen)

    up = only(whose_turn(fight))
    return replace(
        fight,
        title="",
        reminders=(),
        scene=EMPTY_SCENE,
        offers=(),
        combatants={
            who: replace(one, engaged=only(one.engaged)) if one.engaged else one
            for who, one in seen.items()
        },
        active=up[0] if up else None,
        sharing=up[1:],
        triggered=fight.triggered if fight.triggered in seen else None,
        passed=only(fight.passed),
        late=only(fight.late),
        delayed=only(fight.delayed),
        waiting=only(fight.waiting),
        called=only(fight.called),
    )


def shown_names(fight: Fight[Any]) -> dict[Id, str]:
    """Return the names of those in sight.

    A number that counts someone never seen is left off. It is never swapped for another, or the
    players' Rat 1 would be the GM's Rat 2.
    """
    first_unmet = with_unmet(fight, (who for who in fight if not is_known(fight, who)))
    names = {}
    for who in (one for one in fight if is_shown(fight, one)):
        gap = first_unmet.get(fold(who.base_name)) if first_unmet else None
        names[who.id] = who.base_name if gap is not None and number_of(who) > gap else who.name
    return names
