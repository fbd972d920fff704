"""`share`: starting and stopping the players' page from the app, and keeping it told."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from vaelora_tracker.engine.text import fold, listed, pick
from vaelora_tracker.errors import Illegal, Malformed, Unavailable
from vaelora_tracker.language import args
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.players.phones.messages import Phone, Tap
from vaelora_tracker.players.phones.seats import Seats
from vaelora_tracker.players.web.link import Link, describe, open_link
from vaelora_tracker.players.web.process import ServerProcess
from vaelora_tracker.players.web.qr import qr_code
from vaelora_tracker.session.session import Session

if TYPE_CHECKING:
    from vaelora_tracker.players.phones.room import Room

_PATH_CHECK = 0.2
"""Seconds between looks at whether the save has moved."""


class Sharing:
    def __init__(self) -> None:
        self.room: Room | None = None
        """There is one while phones can answer."""
        self.on_tap: Callable[[Phone, Tap], object] = lambda phone, tap: None
        """Called from another thread. The screen hands the tap to `room` from its own."""
        self.clock: Callable[[], float] = time.monotonic
        self._server: ServerProcess | None = None
        self._session: Session | None = None
        self._lock = threading.Lock()
        self.verb = Verb(
            "share",
            self._share,
            "Serve the players' view: on this machine, or with `lan` to the room's phones. With "
            "`play` they can answer, until `revoke=` takes a seat back. `new` replaces the link.",
            (
                args.flag("lan"),
                args.flag("play"),
                args.flag("off"),
                args.flag("new"),
                args.key("port", args.number("port", "N", 0, 65535)),
                args.key("revoke", args.value("revoke", "WHO|all", options=self._seated)),
            ),
            example="share play lan",
            aside=True,
            app=True,
        )

    @property
    def status(self) -> str:
        """The header's words for how the fight is shared; empty when it is not."""
        if self._server is None:
            return ""
        if not self._server.is_alive:
            return "sharing stopped"
        ways = [
            way for way, is_on in (("play", self.room), ("lan", self._server.link.key)) if is_on
        ]
        return f"shared: {' '.join(ways)}" if ways else "shared"

    def follow(self, session: Session) -> None:
        """Show this session's save from now on, wherever it moves."""
        self._session = session
        if self.room:
            self.room.session = session

    def refresh(self) -> None:
        """Tell the phones how things stand. Call it after anything that may have changed that."""
        if self.room:
            self.room.refresh()
        self._show()

    def _show(self) -> None:
        with self._lock:
            server, room = self._server, self.room
            if server and self._session and (path := self._session.save.path):
                server.show(path, {"": room.lobby, **room.panels} if room else {})

    def close(self) -> None:
        self.room = None
        self._stop()

    def _stop(self) -> None:
        with self._lock:
            server, self._server = self._server, None
        if server:
            server.stop()

    def _seats(self) -> Seats:
        return self.room.seats if self.room else Seats()

    def _seated(self, _: object = None) -> list[str]:
        return list(self._seats().names.values())

    def _share(
        self,
        session: Session,
        *,
        lan: bool = False,
        play: bool = False,
        off: bool = False,
        new: bool = False,
        port: int | None = None,
        revoke: str | None = None,
    ) -> None:
        shown = session.reply.shown
        if off or revoke is not None:
            if lan or play or new or port is not None or (off and revoke is not None):
                raise Malformed(f"`share {'off' if off else 'revoke='}` takes nothing more.")
            shown.append(self._switch_off() if revoke is None else self._revoke(unquote(revoke)))
            return
        if session.save.path is None:
            raise Illegal("The players' view follows a save, and this fight is not stored.")
        self.follow(session)
        link = self._serve(lan=lan or new, renew=new, port=port)
        if play and not self.room:
            from vaelora_tracker.players.phones.room import Room  # The first frame needs none.

            self.room = Room(session, self.clock)
        self.refresh()
        shown += describe(link)
        if new and self._seated():
            shown.append(self._revoke("all"))
        if self.room:
            seated = f" Seated: {listed(self._seated())}." if self._seated() else ""
            shown.append(f"Players can pick their character on the page, and answer there.{seated}")
        if link.key:
            session.reply.poster += qr_code(link.urls()[0])
        else:
            shown.append("`share lan` opens it to the room's phones.")

    def _switch_off(self) -> str:
        if self._server is None:
            raise Illegal("Nothing is being shared.")
        self.close()
        return "The players' view is no longer shared."

    def _revoke(self, word: str) -> str:
        seats = self._seats()
        seated = list(seats.names.items())
        if not seated:
            raise Illegal("No phone has a seat.")
        if fold(word) != "all":
            seated = [pick(word, seated, "seated character", lambda seat: seat[1])]
        seats.revoke(*dict(seated))
        self.refresh()
        return f"No phone plays {listed([name for _, name in seated], 'or')} any more."

    def _serve(self, *, lan: bool, renew: bool, port: int | None) -> Link:
        """Start or change the server. Once open to the room, it stays so until `share off`."""
        old = self._server
        if old:
            lan = lan or bool(old.link.key)
            if port in (None, old.link.port):
                if old.is_alive and lan == bool(old.link.key) and not renew:
                    return old.link
                port = old.link.port
                self._stop()
        link, listener = open_link(lan=lan, port=port, renew=renew, port_option="share port=")
        self._stop()
        try:
            self._server = ServerProcess(link, listener, lambda *tap: self.on_tap(*tap))
        except OSError as error:
            raise Unavailable(f"The server could not be started: {error.strerror}.") from None
        threading.Thread(target=self._keep_up, args=(self._server,), daemon=True).start()
        return link

    def _keep_up(self, server: ServerProcess) -> None:
        while self._server is server:
            time.sleep(_PATH_CHECK)
            self._show()
