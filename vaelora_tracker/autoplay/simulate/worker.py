"""A process that plays fights: libraries and batches come in, and a tally goes out for each batch.

It ends when its input closes, so it cannot outlive whoever started it by more than a batch.
"""

import os
import pickle
import sys
import traceback
from contextlib import suppress

from vaelora_tracker.autoplay.simulate.playing import Simulator
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.engine.library import Library
from vaelora_tracker.errors import Refusal


def serve() -> None:
    simulator = Simulator(Library())
    while True:
        received = pickle.load(sys.stdin.buffer)
        if isinstance(received, Library):
            simulator = Simulator(received)
            continue
        answer: Tally | Exception
        try:
            answer = simulator.play(received)
        except Refusal as refusal:
            answer = refusal
        except Exception:
            answer = RuntimeError(traceback.format_exc())
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        # The GM's typing comes first.
        os.nice(1)
    with suppress(EOFError, BrokenPipeError):
        serve()
