"""Sharing batches of fights out among processes, which stay alive for a while to take more.

These are plain subprocesses, started afresh on every platform. The pools of `multiprocessing`
cannot start once the screen has replaced `sys.stderr`, print tracebacks if ctrl+c comes while they
start, and outlive a parent that is killed.
"""

import atexit
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock, Thread, Timer

from vaelora_tracker.autoplay.simulate.encounter import Batch
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.engine.library import Library
from vaelora_tracker.errors import Unavailable

_HEARTBEAT = 0.1
_GRACE = 0.5
"""Seconds for a worker to finish a batch that is no longer wanted, before it is killed."""
_IDLE_SECONDS = 180


def usable_cores() -> int:
    """Count the cores that this process may run on, which can be fewer than the machine has."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class _Worker:
    def __init__(self) -> None:
        try:
            self.process = subprocess.Popen(
                # -P keeps a stray `random.py` in the GM's folder from being imported.
                (sys.executable, "-P", "-m", f"{__package__}.worker"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        except OSError as error:
            message = f"The simulator could not start a process: {error.strerror}."
            raise Unavailable(message) from None
        self._library: Library | None = None

    def play(self, library: Library, batch: Batch) -> Tally | Exception:
        to, back = self.process.stdin, self.process.stdout
        assert to and back
        try:
            if library is not self._library:
                pickle.dump(library, to)
                self._library = library
            pickle.dump(batch, to)
            to.flush()
            answer: Tally | Exception = pickle.load(back)
        except (OSError, EOFError, pickle.UnpicklingError):
            return Unavailable("One of the simulator's processes was stopped from outside.")
        return answer

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:
            pass


_idle: list[_Worker] = []
_lock = Lock()
_timers: list[Timer] = []


@atexit.register
def close_idle_workers() -> None:
    with _lock:
        while _idle:
            _idle.pop().close()


def _take_worker() -> _Worker:
    with _lock:
        while _idle:
            if (worker := _idle.pop()).process.poll() is None:
                return worker
            worker.close()
    return _Worker()


def _keep(workers: Sequence[_Worker]) -> None:
    with _lock:
        _idle.extend(workers)
        while _timers:
            _timers.pop().cancel()
        _timers.append(Timer(_IDLE_SECONDS, close_idle_workers))
        _timers[0].daemon = True
        _timers[0].start()


def play_all(
    library: Library, batches: Sequence[Batch], size: int
) -> Iterator[tuple[int, Tally] | None]:
    """Yield each batch's place and tally as it comes, and None now and then while none does.

    Closing the iterator calls off the rest.
    """
    waiting = list(enumerate(batches))[::-1]
    answers: SimpleQueue[tuple[int, Tally | Exception]] = SimpleQueue()

    def keep_busy(worker: _Worker) -> None:
        with suppress(IndexError):
            while True:
                place, batch = waiting.pop()
                answers.put((place, worker.play(library, batch)))

    busy: list[tuple[_Worker, Thread]] = []
    try:
        for _ in range(min(size, len(batches))):
            worker = _take_worker()
            busy.append((worker, Thread(target=keep_busy, args=(worker,), daemon=True)))
            busy[-1][1].start()
        left = len(batches)
        while left:
            try:
                place, answer = answers.get(timeout=_HEARTBEAT)
            except Empty:
                yield None
                continue
            if isinstance(answer, Exception):
                raise answer
            left -= 1
            yield place, answer
    finally:
        waiting.clear()
        _release(busy)


def _release(busy: Sequence[tuple[_Worker, Thread]]) -> None:
    grace = _GRACE
    for worker, thread in busy:
        if thread.is_alive():
            thread.join(grace)
        if thread.is_alive():
            grace = 0
            worker.process.kill()
            thread.join()
            worker.close()
        else:
            _keep([worker])
