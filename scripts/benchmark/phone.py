"""How soon a tap on a player's phone shows on the GM's screen."""

import re
import time

from scripts.benchmark.screen import Subject, painted, press, shows
from tests.players.loopback import Viewer, post

_SECRET = "0123456789abcdef" * 2


def time_taps(subject: Subject, taps: list[float]) -> None:
    """Each tap answers a roll, which finishes a command, and so is saved before it is painted."""
    terminal = subject.open()
    press(terminal, "rule rolls=players\r", shows("House rule"))
    press(terminal, "share play port=0\r", shows("http://"))
    port = int(re.findall(r"http://[^:]+:([0-9]+)", terminal.text)[0])
    with Viewer(port, f"/events?secret={_SECRET}") as phone:
        if not phone.seat()["name"]:
            post(port, {"secret": _SECRET, "do": "join", "name": "Hero 1"})
            press(terminal, "", shows("asks to play"))
            press(terminal, "\x14", shows("now plays"))
        for _ in range(9):
            press(terminal, "check h1 7\r", shows("Waiting for"))
            while not (panel := phone.seat())["question"]:
                pass
            since = time.perf_counter()
            post(port, {"secret": _SECRET, "do": "answer", "token": panel["token"], "number": 3})
            taps.append(painted(terminal, since, shows(without="Waiting for")))
    subject.close(terminal)
