"""Serving the page, pushing each new view to it as a server-sent event, and passing taps on."""

import asyncio
import json
import logging
import re
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from hmac import compare_digest

from aiohttp import web

from vaelora_tracker.players.follower import PAUSE, Follower
from vaelora_tracker.players.phones.messages import Phone, Tap
from vaelora_tracker.players.web.page import POLICY, as_json, page
from vaelora_tracker.players.web.taps import TapReader, phone_with

HEARTBEAT = 4.0
"""Seconds between signs of life. The page gives up on a connection that misses two."""
PATIENCE = 20.0
"""Seconds that a viewer may take to accept one message."""
_IDLE_PAUSE = 0.1

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",
    "Server": "vaelora",
    "X-Content-Type-Options": "nosniff",
}
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?", re.IGNORECASE)


class Server:
    """The page's server. It only reads the save, and passes taps on for the GM's app to judge."""

    def __init__(
        self, follower: Follower, key: str, pass_on: Callable[[Phone, Tap], None] | None = None
    ) -> None:
        self._pass_on = pass_on
        self._taps = TapReader()
        self._panels: Mapping[Phone, object] = {}
        self._follower = follower
        self._key = key
        self._message = self._encoded()
        self._viewers: set[asyncio.Event] = set()

    def _encoded(self) -> bytes:
        return f"data: {as_json(self._follower.view)}\n\n".encode("ascii")

    def _catch_up(self) -> None:
        if self._follower.poll():
            self._message = self._encoded()
            self._wake()

    def _wake(self) -> None:
        for changed in self._viewers:
            changed.set()

    def show_panels(self, panels: Mapping[Phone, object]) -> None:
        """Send each phone its panel, or else the one under "". With none, the page is read-only."""
        self._panels = panels
        self._wake()

    def _messages(self, phone: Phone | None) -> list[bytes]:
        if phone is None:
            return [self._message]
        panel = json.dumps(self._panels.get(phone) or self._panels.get(""))
        return [self._message, f"event: seat\ndata: {panel}\n\n".encode("ascii")]

    async def serve(self, listener: socket.socket) -> None:
        """Serve until cancelled."""
        # A malformed request is no news to the GM, and its traceback would land on the TV.
        quiet = logging.Logger("players", logging.CRITICAL + 1)
        server = web.Server(self._answer, logger=quiet, access_log=None, handler_cancellation=True)
        runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            while True:
                self._catch_up()
                await asyncio.sleep(PAUSE if self._viewers else _IDLE_PAUSE)
        finally:
            await runner.cleanup()

    def _route(self, request: web.BaseRequest) -> str | None:
        """Return what follows the link, or None for someone who does not have it."""
        path = request.path.removeprefix("/")
        if not self._key:
            # Another site's page can point its own name at this machine, but not hide that name.
            return path if _LOCAL_HOST.fullmatch(request.headers.get("Host", "")) else None
        given, _, rest = path.partition("/")
        is_right = compare_digest(given.lower().encode("utf-8", "replace"), self._key.encode())
        return rest if is_right else None

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        route = self._route(request)
        if route == "play" and self._panels:
            return await self._tap(request)
        if route not in ("", "events"):
            return web.Response(status=404, headers={"Server": ""})
        methods = ("GET",) if route else ("GET", "HEAD")
        if request.method not in methods:
            return web.Response(status=405, headers={**_HEADERS, "Allow": ", ".join(methods)})
        self._catch_up()
        if route:
            return await self._stream(request)
        text = page(self._follower.view)
        return web.Response(text=text, content_type="text/html", headers=_HEADERS)

    async def _tap(self, request: web.BaseRequest) -> web.Response:
        if request.method != "POST":
            return web.Response(status=405, headers={**_HEADERS, "Allow": "POST"})
        read = await self._taps.read(request)
        if isinstance(read, int):
            return web.Response(status=read, headers=_HEADERS)
        if self._pass_on:
            self._pass_on(*read)
        return web.Response(status=204, headers=_HEADERS)

    async def _stream(self, request: web.BaseRequest) -> web.StreamResponse:
        """Send the viewer the newest view whenever they are ready for one, so nothing queues up."""
        response = web.StreamResponse(headers={**_HEADERS, "Content-Type": "text/event-stream"})
        phone = phone_with(request.query.get("secret"))
        sent: list[bytes] = []
        changed = asyncio.Event()
        changed.set()
        self._viewers.add(changed)
        try:
            await response.prepare(request)
            clock = asyncio.get_running_loop().time
            due = clock() + HEARTBEAT
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(due):
                        await changed.wait()
                changed.clear()
                now = self._messages(phone)
                news, sent = b"".join(one for one in now if one not in sent), now
                if news or clock() >= due:
                    async with asyncio.timeout(PATIENCE):
                        await response.write(news or b"event: alive\ndata:\n\n")
                    due = clock() + HEARTBEAT
        except OSError:  # Timeouts too.
            if request.transport:
                request.transport.abort()
        finally:
            self._viewers.discard(changed)
        return response


def run(follower: Follower, listener: socket.socket, key: str) -> None:
    asyncio.run(Server(follower, key).serve(listener))
