"""A process that plays fights: an encounter and then batches come in, and tallies go out.

It ends when its input closes, so it cannot outlive whoever started it by more than a batch.
"""

import pickle
import sys
import traceback
from contextlib import suppress

from vaelora_tracker.errors import Refusal
from vaelora_tracker.simulate.playing import Arena
from vaelora_tracker.simulate.tally import Tally


def serve() -> None:
    arena = Arena(pickle.load(sys.stdin.buffer))
    while True:
        batch = pickle.load(sys.stdin.buffer)
        answer: Tally | Exception
        try:
            answer = arena.play(batch)
        except Refusal as refusal:
            answer = refusal
        except Exception:
            answer = RuntimeError(traceback.format_exc())
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        serve()
