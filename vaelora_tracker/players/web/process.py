"""The app's handle on the server, which has a process of its own so that it cannot slow the GM."""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import convert, to_builtins

from vaelora_tracker.players.phones.messages import Phone, SeatPanel, Tap
from vaelora_tracker.players.web.link import Link


class ServerProcess:
    """The server's process. It reads orders from a pipe, and ends when that closes with the app."""

    def __init__(
        self, link: Link, listener: socket.socket, on_tap: Callable[[Phone, Tap], object]
    ) -> None:
        """Start it; it serves from the first `show`. `on_tap` is called from another thread."""
        self.link = link
        self._shown: object = None
        with listener:
            # Handed over open, the socket queues viewers while the server is still starting.
            handed: list[int]
            if sys.platform == "win32":
                handed, flags = [], subprocess.BELOW_NORMAL_PRIORITY_CLASS
            else:
                handed, flags = [listener.fileno()], 0
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "vaelora_tracker.players.web.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                pass_fds=handed,
                creationflags=flags,
            )
        self._address = {"port": link.port, "key": link.key, "handed": handed}
        threading.Thread(target=self._listen, args=(on_tap,), daemon=True).start()

    def _listen(self, on_tap: Callable[[Phone, Tap], object]) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    phone, tap = json.loads(line)
                    on_tap(phone, convert(tap, Tap))

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def show(self, path: Path, panels: Mapping[Phone, SeatPanel]) -> None:
        if (path, panels) == self._shown:
            return
        self._shown = (path, panels)
        plain = {phone: to_builtins(panel) for phone, panel in panels.items()}
        orders = {**self._address, "path": str(path.absolute()), "panels": plain}
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):  # It has gone, which `is_alive` reports.
            self._process.stdin.write(json.dumps(orders).encode("ascii") + b"\n")
            self._process.stdin.flush()

    def stop(self) -> None:
        assert self._process.stdin is not None
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
