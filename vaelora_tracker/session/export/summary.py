"""Sums up who dealt and took what in a fight, and how it left them."""

from collections.abc import Iterable
from dataclasses import dataclass

from vaelora_tracker.engine.events import Event, Name
from vaelora_tracker.engine.fight import SIDES, C, Fight, Id
from vaelora_tracker.engine.report import condition
from vaelora_tracker.engine.ruleset import Ruleset


@dataclass
class Standing:
    who: Name
    dealt: int = 0
    taken: int = 0
    condition: str = ""
    """Empty when it is not on record, as for someone who was removed."""


def standings(
    ruleset: Ruleset[C], fight: Fight[C], events: Iterable[Event], here: Iterable[C]
) -> list[Standing]:
    """Return the standings, the party first. Totals that the fight kept overrule the log's.

    The log may have lost its beginning, but only it remembers those who were removed.
    """
    found: dict[Id, Standing] = {}

    def of(who: Name) -> Standing:
        standing = found.setdefault(who.id, Standing(who))
        standing.who = who
        return standing

    for event in events:
        for span in event.spans:
            if isinstance(span, Name):
                of(span)
        if harm := event.harm:
            of(harm.target).taken += harm.amount
            if harm.source:
                of(harm.source).dealt += harm.amount
        if last := event.outcome:
            found[last.who.id] = Standing(last.who, last.dealt, last.taken, last.condition)
    for one in here:
        now = condition(ruleset, fight, one)
        found[one.id] = Standing(Name.of(one), one.dealt, one.taken, now)
    return sorted(found.values(), key=lambda row: (SIDES.index(row.who.side), row.who.id))
