"""The server that `share` starts. Orders come in, and phones' taps go out, as lines of JSON."""

import json
import os
import signal
import socket
import sys
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from msgspec import to_builtins

Orders = dict[str, Any]


def _read_orders(orders: SimpleQueue[Orders]) -> None:
    for line in sys.stdin.buffer:
        orders.put(json.loads(line))
    # However the app ended, its end of the pipe has closed. Nothing here needs putting away.
    os._exit(0)


def _serve(first: Orders, later: SimpleQueue[Orders]) -> None:
    # The slow imports come after the priority has dropped.
    import asyncio

    from vaelora_tracker.players.follower import Follower
    from vaelora_tracker.players.web.link import Link, listen
    from vaelora_tracker.players.web.server import Server

    link, follower = Link(first["port"], first["key"]), Follower(Path(first["path"]))
    listener = socket.socket(fileno=first["handed"][0]) if first["handed"] else listen(link)
    server = Server(
        follower,
        link.key,
        lambda phone, tap: print(json.dumps([phone, to_builtins(tap)]), flush=True),
    )
    loop = asyncio.new_event_loop()

    def obey() -> None:
        while True:
            orders = later.get()
            follower.path = Path(orders["path"])
            loop.call_soon_threadsafe(server.show_panels, orders["panels"])

    server.show_panels(first["panels"])
    threading.Thread(target=obey, daemon=True).start()
    loop.run_until_complete(server.serve(listener))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    first = json.loads(sys.stdin.buffer.readline())
    later: SimpleQueue[Orders] = SimpleQueue()
    threading.Thread(target=_read_orders, args=(later,), daemon=True).start()
    try:
        _serve(first, later)
    except Exception:
        from vaelora_tracker.storage.settings import crashes

        crashes.report("share")
        os._exit(1)


if __name__ == "__main__":
    main()
