"""Serving the page, and pushing each new view to it as a server-sent event."""

import asyncio
import logging
import re
import socket
from contextlib import suppress
from hmac import compare_digest

from aiohttp import web

from vaelora_tracker.players.follower import PAUSE, Follower
from vaelora_tracker.players.web.page import POLICY, as_json, page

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
    def __init__(self, follower: Follower, key: str) -> None:
        self._follower = follower
        self._key = key
        self._message = self._encoded()
        self._viewers: set[asyncio.Event] = set()

    def _encoded(self) -> bytes:
        return f"data: {as_json(self._follower.view)}\n\n".encode("ascii")

    def _catch_up(self) -> None:
        if self._follower.poll():
            self._message = self._encoded()
            for changed in self._viewers:
                changed.set()

    async def serve(self, listener: socket.socket) -> None:
        """Until cancelled."""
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
        """What follows the link, or None for someone who does not have it."""
        path = request.path.removeprefix("/")
        if not self._key:
            # Another site's page can point its own name at this machine, but not hide that name.
            return path if _LOCAL_HOST.fullmatch(request.headers.get("Host", "")) else None
        given, _, rest = path.partition("/")
        is_right = compare_digest(given.lower().encode("utf-8", "replace"), self._key.encode())
        return rest if is_right else None

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        route = self._route(request)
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

    async def _stream(self, request: web.BaseRequest) -> web.StreamResponse:
        """Each viewer is sent the newest view when ready for one, so nothing queues up."""
        response = web.StreamResponse(headers={**_HEADERS, "Content-Type": "text/event-stream"})
        changed = asyncio.Event()
        changed.set()
        self._viewers.add(changed)
        try:
            await response.prepare(request)
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT):
                        await changed.wait()
                message = self._message if changed.is_set() else b"event: alive\ndata:\n\n"
                changed.clear()
                async with asyncio.timeout(PATIENCE):
                    await response.write(message)
        except OSError:  # Timeouts too.
            if request.transport:
                request.transport.abort()
        finally:
            self._viewers.discard(changed)
        return response


def run(follower: Follower, listener: socket.socket, key: str) -> None:
    asyncio.run(Server(follower, key).serve(listener))
