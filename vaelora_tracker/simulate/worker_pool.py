"""Sharing fights out among processes.

These are plain subprocesses, started afresh on every platform. The pools of `multiprocessing`
cannot start once the screen has replaced `sys.stderr`, print tracebacks if ctrl+c comes while they
start, and outlive a parent that is killed.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from vaelora_tracker.errors import Refusal
from vaelora_tracker.simulate.playing import Batch, Encounter
from vaelora_tracker.simulate.tally import Tally

_HEARTBEAT = 0.1


def usable_cores() -> int:
    """Those that this process may run on, which can be fewer than the machine has."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Crew:
    """Workers are hired by `play` as it needs them, and must be sent home with `dismiss`."""

    def __init__(self, encounter: Encounter, size: int) -> None:
        self._briefing = pickle.dumps(encounter)
        self._size = size
        self._workers: list[tuple[subprocess.Popen[bytes], Thread]] = []
        self._batches: SimpleQueue[Batch | None] = SimpleQueue()
        self._answers: SimpleQueue[Tally | Exception] = SimpleQueue()

    def play(self, batches: Sequence[Batch]) -> Iterator[Tally]:
        """Each batch's tally as it comes, and an empty one now and then while none does."""
        for batch in batches:
            self._batches.put(batch)
        while len(self._workers) < min(self._size, len(batches)):
            self._hire()
        left = len(batches)
        while left:
            try:
                answer = self._answers.get(timeout=_HEARTBEAT)
                left -= 1
            except Empty:
                answer = Tally()
            if isinstance(answer, Exception):
                raise answer
            yield answer

    def dismiss(self) -> None:
        for process, _ in self._workers:
            process.kill()
            self._batches.put(None)
        for process, thread in self._workers:
            process.wait()
            if thread.is_alive():
                thread.join()

    def _hire(self) -> None:
        try:
            process = subprocess.Popen(
                # -P keeps a stray `random.py` in the GM's folder from being imported.
                (sys.executable, "-P", "-m", f"{__package__}.worker"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        except OSError as error:
            raise Refusal(f"The simulator could not start a process: {error.strerror}.") from None
        thread = Thread(target=self._keep_busy, args=(process,), daemon=True)
        self._workers.append((process, thread))
        thread.start()

    def _keep_busy(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError), process.stdin, process.stdout:
            process.stdin.write(self._briefing)
            while batch := self._batches.get():
                pickle.dump(batch, process.stdin)
                process.stdin.flush()
                self._answers.put(pickle.load(process.stdout))
        # After `dismiss` nobody reads this.
        self._answers.put(Refusal("One of the simulator's processes was stopped from outside."))
