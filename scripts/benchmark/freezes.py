"""The longest that a key waits for the screen while slow work goes on."""

import time
from pathlib import Path

from scripts.benchmark.screen import Holds, Subject, painted, press, shows
from tests.terminal import Terminal

CHAINED = 'power.Echo="when harmed, 1/turn; damage allies:3 1"'
"""A trigger that sets off others of its kind."""
_LULL = 0.005


def bestiary(path: Path, creatures: int) -> Path:
    """Write a spreadsheet of creatures, each with gear and a power."""
    power = "cooldown 2; attack target pool=5; hit: status target dazed 2"
    rows = [f"Raider {n}x,foe,{n % 5 + 1},Axe,Chain Shirt,{power}" for n in range(creatures)]
    path.write_text("\n".join(("name,side,might,weapon,armor,power.Smash", *rows)), "utf-8")
    return path


def _key(terminal: Terminal, key: str, holds: Holds) -> float:
    since = time.perf_counter()
    terminal.send(key)
    return painted(terminal, since, holds, _LULL)


def during(subject: Subject, line: str, ends_with: str) -> float:
    """Enter a line, and type a comment a key at a time until its result is on the screen."""
    terminal = subject.open()
    press(terminal, line, shows(line[-20:]))
    waits = [_key(terminal, "\r#", shows("> #"))]
    while ends_with not in terminal.text:
        # The result may come as a page, which covers the prompt.
        for key, prompt in (("x", shows("> #x")), ("\x7f", shows(without="> #x"))):
            waits.append(_key(terminal, key, lambda text, p=prompt: p(text) or ends_with in text))
    subject.close(terminal)
    return max(waits)


def while_typing(subject: Subject, line: str) -> float:
    """Type a line, and then change its last digit, so that each key has a whole preview to make."""
    terminal = subject.open()
    press(terminal, line, shows(f"> {line}"))
    waits = []
    for digit in "123":
        waits.append(_key(terminal, digit, shows(f"> {line}{digit}")))
        waits.append(_key(terminal, "\x7f", shows(without=f"> {line}{digit}")))
    subject.close(terminal)
    return max(waits)
