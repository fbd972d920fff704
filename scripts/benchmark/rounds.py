"""Timing `next round` in a crowd."""

import gc
import time

from scripts.benchmark.saves import play
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves.save import Save

_POWERS = (
    'power.Shout="when turn starts; say Forward"',
    'power.Mend="when turn ends, 1/turn; heal self 1"',
    'power.Spite="when is hit; damage target 1"',
    'power.Avenge="when ally falls; status self angry 2"',
)


def crowd(ruleset: str, size: int) -> Session:
    """Start a fight in which everyone has four powers."""
    session = Session(Save.create(None, ruleset, seed=1))
    play(
        session, "add Ana pc", f"add {size - 1} Extra foe", "start", f"set all {' '.join(_POWERS)}"
    )
    play(session, "next round")
    return session


def next_round(session: Session) -> float:
    gc.collect()
    since = time.process_time()
    play(session, "next round")
    return time.process_time() - since
