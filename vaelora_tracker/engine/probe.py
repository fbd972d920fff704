"""Trying a change out, to see whether it is done, asks something or is refused."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, NamedTuple

from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.requests import Request
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import Asked, DryRun, Script
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal


class Probed(NamedTuple):
    """How a change went. Exactly one of `fight`, `request` and `refusal` is there."""

    table: Table
    """It holds the events and warnings up to that point."""
    fight: Fight[Any] | None = None
    request: Request | None = None
    refusal: Refusal | None = None


def probe(
    ruleset: Ruleset[Any],
    library: Library,
    fight: Fight[Any],
    change: Callable[[Fight[Any], Table], Fight[Any]],
    *,
    frames: Iterable[Frame] = (),
    source: Script | None = None,
    dice: Callable[[int], Random] = Random,
    is_read: bool = True,
) -> Probed:
    """Run a change on a table of its own, as a step of `frames` if there are any.

    Unless a `source` answers, it stops at the first roll or question.
    """
    table = Table(ruleset, library, dice, source or DryRun(), is_read=is_read)
    table.chain.frames += frames
    try:
        return Probed(table, fight=change(fight, table))
    except Asked as asked:
        return Probed(table, request=asked.request)
    except Refusal as refusal:
        return Probed(table, refusal=refusal)
