"""Checking what a phone posts before the app hears of it: its origin, size, rate and form."""

import asyncio
import json
import re
import time

from aiohttp import web

from vaelora_tracker.errors import Refusal
from vaelora_tracker.players.phones.messages import Phone, Tap, phone_of
from vaelora_tracker.storage.disk.records import validated

MOST_BYTES = 2048
BURST = 30
PER_SECOND = 5.0
"""One address may send `BURST` taps at once, and then this many a second."""
_PATIENCE = 5.0
_SECRET = re.compile("[0-9a-f]{32}")


def phone_with(secret: object) -> Phone | None:
    return phone_of(secret) if isinstance(secret, str) and _SECRET.fullmatch(secret) else None


class TapReader:
    def __init__(self) -> None:
        self._busy_until: dict[str | None, float] = {}

    def _is_too_fast(self, address: str | None) -> bool:
        now = time.monotonic()
        self._busy_until = {one: end for one, end in self._busy_until.items() if end > now}
        end = self._busy_until.get(address, now) + 1 / PER_SECOND
        if end > now + (BURST + 0.5) / PER_SECOND:
            return True
        self._busy_until[address] = end
        return False

    async def read(self, request: web.BaseRequest) -> tuple[Phone, Tap] | int:
        """Return the tap and whose it is, or the HTTP status with which it is refused."""
        if request.headers.get("Origin", "").lower() != f"http://{request.host}".lower():
            return 403
        if self._is_too_fast(request.remote):
            return 429
        if request.content_length is None:
            return 411
        if request.content_length > MOST_BYTES:
            return 413
        if request.content_type != "application/json" or "Content-Encoding" in request.headers:
            return 415
        try:
            async with asyncio.timeout(_PATIENCE):
                data = json.loads(await request.read())
            phone = phone_with(data.pop("secret", None)) if isinstance(data, dict) else None
            return (phone, validated(Tap, data, "A tap")) if phone else 400
        except (ValueError, RecursionError, TimeoutError, Refusal):
            return 400
