"""`share`: the app's handle on a server in a process of its own, where it cannot slow the GM."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from vaelora_tracker.commands import args
from vaelora_tracker.commands.verb import Verb
from vaelora_tracker.errors import Refusal
from vaelora_tracker.players.web.link import Link, describe, open_link
from vaelora_tracker.players.web.qr import qr_code

if TYPE_CHECKING:
    from vaelora_tracker.session.session import Session

_PATH_CHECK = 0.2
"""Seconds between looks at whether the save has moved."""


class _Server:
    """The process. It reads its orders from a pipe, and ends when the pipe closes with the app."""

    def __init__(self, link: Link, listener: socket.socket, path: Path) -> None:
        self.link = link
        self._path = path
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
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                pass_fds=handed,
                creationflags=flags,
                bufsize=0,
            )
        self._tell(port=link.port, key=link.key, handed=handed, path=str(path.absolute()))

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def follow(self, path: Path) -> None:
        if path != self._path:
            self._path = path
            self._tell(path=str(path.absolute()))

    def _tell(self, **orders: object) -> None:
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):  # It has gone, which `is_alive` reports.
            self._process.stdin.write(json.dumps(orders).encode("ascii") + b"\n")

    def stop(self) -> None:
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._process.kill()
        self._process.wait()


class Sharing:
    def __init__(self) -> None:
        self._server: _Server | None = None
        self._session: Session | None = None
        self.verb = Verb(
            "share",
            self._share,
            "Serve the players' view: on this machine, or with `lan` to the room's phones. "
            "`new` replaces the secret link.",
            (
                args.flag("lan"),
                args.flag("off"),
                args.flag("new"),
                args.key("port", args.number("port", "N", 0, 65535)),
            ),
            example="share lan",
            aside=True,
            app=True,
        )

    @property
    def status(self) -> str:
        """For the header; empty when off."""
        if self._server is None:
            return ""
        if not self._server.is_alive:
            return "sharing stopped"
        return "shared: lan" if self._server.link.key else "shared"

    def follow(self, session: "Session") -> None:
        """Show this session's save from now on, wherever it moves."""
        self._session = session

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.stop()

    def _share(
        self,
        session: "Session",
        *,
        lan: bool = False,
        off: bool = False,
        new: bool = False,
        port: int | None = None,
    ) -> None:
        if off:
            if lan or new or port is not None:
                raise Refusal("`share off` takes nothing more.")
            if self._server is None:
                raise Refusal("Nothing is being shared.")
            self.close()
            session.reply.shown.append("The players' view is no longer shared.")
            return
        if session.save.path is None:
            raise Refusal("The players' view follows a save, and this fight is not stored.")
        self.follow(session)
        link = self._serve(session.save.path, lan=lan or new, renew=new, port=port)
        session.reply.shown += describe(link)
        if link.key:
            session.reply.poster += qr_code(link.urls()[0])
        else:
            session.reply.shown.append("`share lan` opens it to the room's phones.")

    def _serve(self, path: Path, *, lan: bool, renew: bool, port: int | None) -> Link:
        """Start or change the server. Once open to the room, it stays so until `share off`."""
        old = self._server
        if old:
            lan = lan or bool(old.link.key)
            if port in (None, old.link.port):
                if old.is_alive and lan == bool(old.link.key) and not renew:
                    return old.link
                port = old.link.port
                self.close()
        link, listener = open_link(lan=lan, port=port, renew=renew, port_option="share port=")
        self.close()
        try:
            self._server = _Server(link, listener, path)
        except OSError as error:
            raise Refusal(f"The server could not be started: {error.strerror}.") from None
        threading.Thread(target=self._keep_up, args=(self._server,), daemon=True).start()
        return link

    def _keep_up(self, server: _Server) -> None:
        while self._server is server:
            if self._session and (path := self._session.save.path):
                server.follow(path)
            time.sleep(_PATH_CHECK)
