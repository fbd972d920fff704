"""A program in a real pseudo-terminal, and its screen. POSIX only."""

import os
import re
import select
import signal
import sys
import time

import pyte
from ptyprocess import PtyProcess

VAELORA = (sys.executable, "-m", "vaelora_tracker")

# Keyboard-protocol and mode requests, which pyte would print instead of ignoring.
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[(?:[<=>][0-9;]*[a-z]|\?[0-9]+\$p|\?u)")
_CUT_OFF = re.compile(rb"\x1b(?:\[[ -?]*)?$")


class Terminal:
    """`with Terminal(VAELORA + ("demo",)) as t: t.expect("Tamsin"); t.send("start\\r")`."""

    def __init__(self, command, *, size=(80, 24), env=None, cwd=None):
        variables = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        variables = {k: v for k, v in variables.items() if k not in ("COLUMNS", "LINES")}
        self.screen = pyte.Screen(*size)
        self.output = bytearray()
        self._stream = pyte.ByteStream(self.screen)
        self._held = b""
        self.process = PtyProcess.spawn(
            list(command), env=variables | (env or {}), cwd=cwd, dimensions=size[::-1]
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.process.delayafterclose = 0
        self.process.close()

    @property
    def text(self):
        width = range(self.screen.columns)
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in width).rstrip() for row in rows)

    def send(self, keys):
        """Type all at once. Enter is a carriage return."""
        data = keys.encode()
        while data:
            readable, writable, _ = select.select([self.process.fd], [self.process.fd], [], 5)
            if writable:
                data = data[os.write(self.process.fd, data[:512]) :]
            elif readable:
                self.read(0)

    def paste(self, text):
        self.send(f"\x1b[200~{text}\x1b[201~")

    def read(self, seconds):
        """Take in the next output, if any comes in time. False once the program has gone."""
        if not select.select([self.process.fd], [], [], max(seconds, 0))[0]:
            return True
        try:
            data = os.read(self.process.fd, 1 << 16)
        except OSError:
            return False
        self.feed(data)
        return bool(data)

    def feed(self, data):
        self.output += data
        whole = self._held + data
        cut = found.start() if (found := _CUT_OFF.search(whole)) else len(whole)
        self._held = whole[cut:]
        self._stream.feed(_UNKNOWN_TO_PYTE.sub(b"", whole[:cut]))

    def settle(self, quiet=0.2):
        """Read until nothing has come for a while."""
        while True:
            seen = len(self.output)
            if not self.read(quiet) or len(self.output) == seen:
                return

    def expect(self, wanted, seconds=60):
        """Wait until the screen holds a text, or until a function of the screen is true."""
        holds = wanted if callable(wanted) else lambda text: wanted in text
        deadline = time.monotonic() + seconds
        while not holds(self.text):
            is_open = self.read(min(deadline - time.monotonic(), 0.5))
            if not is_open or time.monotonic() > deadline:
                raise AssertionError(f"Never saw {wanted!r} on:\n{self.text}")

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.process.setwinsize(rows, columns)

    def wait(self, seconds=60):
        """The exit status, once the program has ended by itself."""
        deadline = time.monotonic() + seconds
        while self.read(0.5):
            assert time.monotonic() < deadline, f"Still running:\n{self.text}"
        return self.process.wait()

    def kill(self):
        if self.process.isalive():
            self.process.kill(signal.SIGKILL)
            self.process.wait()
