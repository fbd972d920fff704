"""Times work in whichever version of the tracker is on the path: a line of JSON in, seconds out."""

import inspect
import json
import sys
import time
from functools import cache

from vaelora_tracker.autoplay.simulate.running import simulate
from vaelora_tracker.session.session import Session

try:
    from vaelora_tracker.storage.saves.save import Save
except ModuleNotFoundError:  # Release 1.0.0
    from vaelora_tracker.storage.save import Save

# Release 1.0.0 plays no fights beyond those asked for.
_NO_RANGE = {"with_range": False} if "with_range" in inspect.signature(simulate).parameters else {}


def play(session: Session, *lines: str) -> None:
    for line in lines:
        if error := session.submit(line).error:
            raise RuntimeError(f"{line}: {error}")


@cache
def session_for(ruleset: str, setup: tuple[str, ...]) -> Session:
    session = Session(Save.create(None, ruleset, seed=1))
    play(session, *setup)
    return session


def simulated(session: Session, fights: int, seed: int) -> float:
    """For each fight played."""
    about = session.ruleset, session.library, session.fight
    since = time.process_time()
    forecast = simulate(*about, fights=fights, seed=seed, workers=0, **_NO_RANGE)
    return (time.process_time() - since) / forecast.tally.fights


def typed(session: Session, lines: list[str], times: int) -> float:
    """For each line. It is undone, so that it always meets the same fight."""
    seconds = 0.0
    for line in lines * times:
        since = time.process_time()
        play(session, line)
        seconds += time.process_time() - since
        play(session, "undo")
    return seconds / len(lines) / times


if __name__ == "__main__":
    for request in sys.stdin:
        job, ruleset, setup, *arguments = json.loads(request)
        timer = {"simulated": simulated, "typed": typed}[job]
        print(timer(session_for(ruleset, tuple(setup)), *arguments), flush=True)
