"""Makes the tables on which the policy tries a line out."""

from collections.abc import Iterator
from typing import Any

from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.requests import Roll, Throw
from vaelora_tracker.engine.rigged_dice import TRIALS as TRIALS
from vaelora_tracker.engine.rigged_dice import EvenDice, Luck
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table


def trial_table(ruleset: Ruleset[Any], library: Library, trial: int = TRIALS // 2) -> Table:
    """Return a table that throws one trial's dice. The default begins with a middling roll."""
    source = EvenDice(trial)
    return Table(ruleset, library, source.dice, source, is_read=False)


def extreme_tables(ruleset: Ruleset[Any], library: Library, actor: Combatant) -> Iterator[Table]:
    """Yield tables with the actor's best luck: where high rolls win, and where low ones do."""

    def is_own(request: Roll | Throw) -> bool:
        return request.who is None or request.who.in_party == actor.in_party

    for is_low_good in (False, True):
        source = Luck(is_own, is_low_good=is_low_good)
        yield Table(ruleset, library, source.dice, source, is_read=False)
