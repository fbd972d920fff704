"""Telling the powers of an attack. Only they listen, so a fight without any is spared the work."""

from collections.abc import Collection, Sequence

from vaelora_tracker.core import trials
from vaelora_tracker.core.aftermath import follow_up
from vaelora_tracker.core.chain import Decision
from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.table import Table
from vaelora_tracker.powers.index import index_of
from vaelora_tracker.systems.vaelora.sheet import Fight
from vaelora_tracker.systems.vaelora.strikes import Strike


def _is_heard(fight: Fight, table: Table) -> bool:
    return bool(table.chain.frames or index_of(fight, table).holders)


def attack(fight: Fight, table: Table, who: Id, targets: Sequence[Id], strike: Strike) -> Fight:
    if not _is_heard(fight, table):
        return fight
    return trials.before_attack(fight, table, who, targets, strike.words)


def outcome(
    fight: Fight, table: Table, who: Id, target: Id, decision: Decision, words: Collection[str]
) -> Fight:
    if not _is_heard(fight, table):
        return fight
    return trials.after_attack(fight, table, who, target, decision, words)


def harm(fight: Fight, table: Table) -> Fight:
    """What is left to tell, such as backlash, with its source as the other party."""
    is_due = table.chain.hurts and _is_heard(fight, table)
    return follow_up(fight, table, blames=True) if is_due else fight
