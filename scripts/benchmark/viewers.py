"""Enter-to-paint while the players watch, and how soon they are told."""

import re
import selectors
import socket
import threading
import time

from scripts.benchmark.screen import Subject, press, shows

VIEWERS = 20


class Audience(threading.Thread):
    """Viewers of the page's event stream on loopback, noting when each last heard news."""

    def __init__(self, port: int) -> None:
        super().__init__(daemon=True)
        self.heard: dict[object, float] = {}
        self.is_over = False
        self._selector = selectors.DefaultSelector()
        for _ in range(VIEWERS):
            viewer = socket.create_connection(("127.0.0.1", port))
            viewer.sendall(f"GET /events HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\r\n".encode())
            self._selector.register(viewer, selectors.EVENT_READ)

    def run(self) -> None:
        while not self.is_over:
            for key, _ in self._selector.select(0.1):
                if b"data: {" in key.fileobj.recv(1 << 20):
                    self.heard[key.fileobj] = time.perf_counter()
        for key in self._selector.get_map().values():
            key.fileobj.close()


def sit(subject: Subject, updates: list[float]) -> None:
    terminal = subject.open()
    press(terminal, "share port=0\r", shows("http://"))
    audience = Audience(int(re.findall(r"http://[^:]+:([0-9]+)", terminal.text)[0]))
    audience.start()
    terminal.settle(1)
    for _ in range(9):
        since = subject.time_enter(terminal)
        while len(audience.heard) < VIEWERS or min(audience.heard.values()) < since:
            if time.perf_counter() - since > 20:
                raise TimeoutError("A viewer was never told.")
            time.sleep(0.01)
        updates.append(max(audience.heard.values()) - since)
    audience.is_over = True
    audience.join()
    subject.close(terminal)
