"""Timing a program's screen from outside, through a pseudo-terminal."""

import os
import select
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from tests.terminal import VAELORA, Terminal

SIZE = (120, 36)
_QUIET = 0.06
OTHER_COMMANDS = {
    # The line, and what the log's mark for the last command then stands before.
    "a status": ("s h2 dazed 2", "▎  Hero 2"),
    "an attack": ("h1: a g1 dodge = 4 plain / 1", "▎  Guard 1"),
    "`next`": ("next", "▎▶"),
}
Holds = Callable[[str], bool]


@dataclass
class Samples:
    start: list[float] = field(default_factory=list)
    key: list[float] = field(default_factory=list)
    enter: list[float] = field(default_factory=list)
    others: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """Enter for other commands than damage."""
    memory: list[float] = field(default_factory=list)


def painted(terminal: Terminal, since: float, holds: Holds, lull: float = _QUIET) -> float:
    """Return the seconds until the output arrived that made this true.

    Output is stamped as it comes and emulated only in a lull, so the emulator's time is left out.
    """
    while time.perf_counter() - since < 30:
        chunks = []
        while select.select([terminal.process.fd], [], [], lull)[0]:
            chunks.append((os.read(terminal.process.fd, 1 << 16), time.perf_counter()))
        found = None
        for data, arrived in chunks:
            terminal.feed(data)
            found = found or (arrived if holds(terminal.text) else None)
        if found:
            return found - since
    raise TimeoutError(terminal.text)


def press(terminal: Terminal, keys: str, holds: Holds) -> float:
    since = time.perf_counter()
    terminal.send(keys)
    return painted(terminal, since, holds)


def shows(*texts: str, without: str = "\0") -> Holds:
    return lambda screen: all(text in screen for text in texts) and without not in screen


class Subject:
    """The tracker on a save, or without one the bare app."""

    def __init__(self, save: Path | None) -> None:
        self.is_bare = save is None
        self.samples = Samples()
        bare = (sys.executable, str(Path(__file__).with_name("bare.py")))
        self._command: Sequence[str] = bare if save is None else (*VAELORA, "open", str(save))
        self._entered = 0

    def open(self) -> Terminal:
        since = time.perf_counter()
        terminal = Terminal(self._command, size=SIZE)
        ready = shows("waiting") if self.is_bare else shows("Roster", "Hero 1", "Dice log")
        self.samples.start.append(painted(terminal, since, ready))
        terminal.settle(0.5)
        return terminal

    def _time_keys(self, terminal: Terminal) -> Iterator[None]:
        """Each key changes the pool, so the preview has new odds to work out."""
        press(terminal, "h1: a g1 dodge +", shows("dodge +"))
        for digit in "123456789":
            preview = () if self.is_bare else (f"modifier {digit}", "to hit")
            self.samples.key.append(press(terminal, digit, shows(f"dodge +{digit}", *preview)))
            press(terminal, "\x7f", shows(without=f"dodge +{digit}"))
            yield
        press(terminal, "\x7f" * len("h1: a g1 dodge +"), shows(without="h1:"))

    def time_enter(self, terminal: Terminal) -> float:
        """Deal damage, and return when Enter was pressed."""
        self._entered += 1
        mark = f"mark{self._entered}x"
        line = f"d h1 1 {mark}"
        press(terminal, line, shows(line))
        result = shows(mark.upper() if self.is_bare else f"({mark})", without=line)
        since = time.perf_counter()
        self.samples.enter.append(press(terminal, "\r", result))
        return since

    def _time_other_enter(self, terminal: Terminal, name: str) -> None:
        """It is undone, so that every sample starts from the same fight."""
        line, result = OTHER_COMMANDS[name]
        press(terminal, line, shows(f"> {line}"))
        seconds = press(terminal, "\r", shows(result, without=f"> {line}"))
        self.samples.others[name].append(seconds)
        press(terminal, "\x1a", shows("Undid"))

    def close(self, terminal: Terminal) -> None:
        status = Path(f"/proc/{terminal.process.pid}/status")
        if status.exists():
            peak = status.read_text(encoding="ascii").partition("VmHWM:")[2]
            self.samples.memory.append(float(peak.split()[0]) / 1024)
        terminal.process.kill(signal.SIGKILL)
        terminal.__exit__()

    def sitting(self) -> Iterator[None]:
        """It pauses after each sample."""
        terminal = self.open()
        yield
        yield from self._time_keys(terminal)
        for name in [""] * 9 + [*OTHER_COMMANDS] * 3:
            if name and not self.is_bare:
                self._time_other_enter(terminal, name)
            else:
                self.time_enter(terminal)
            yield
        self.close(terminal)


def sit_together(*subjects: Subject) -> None:
    """They take turns sample by sample, as a machine's speed can change from second to second."""
    for _ in zip_longest(*(subject.sitting() for subject in subjects)):
        pass
