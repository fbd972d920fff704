"""Timing `next round` in a crowd."""

import time

from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.session import Session


def crowd(ruleset: str, size: int) -> Session:
    """A running fight in which everyone has a timed status."""
    session = Session(Save.create(None, ruleset))
    for line in ("add Ana pc", f"add {size - 1} Extra foe", "start", "status all hexed 1000"):
        if error := session.submit(line).error:
            raise RuntimeError(error)
    return session


def next_round(session: Session) -> float:
    since = time.process_time()
    session.submit("next round")
    return time.process_time() - since
