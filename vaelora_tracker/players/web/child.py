"""The server that `share` starts. Its orders are JSON lines on standard input."""

import json
import os
import signal
import socket
import sys
import threading
from pathlib import Path
from queue import SimpleQueue


def _obey(paths: SimpleQueue[Path]) -> None:
    for line in sys.stdin.buffer:
        paths.put(Path(json.loads(line)["path"]))
    # However the app ended, its end of the pipe has closed. Nothing here needs putting away.
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    orders = json.loads(sys.stdin.buffer.readline())
    paths: SimpleQueue[Path] = SimpleQueue()
    threading.Thread(target=_obey, args=(paths,), daemon=True).start()

    # The slow imports come after the priority has dropped.
    from vaelora_tracker.players.follower import Follower
    from vaelora_tracker.players.web import server
    from vaelora_tracker.players.web.link import Link, listen
    from vaelora_tracker.settings import crashes

    follower = Follower(Path(orders["path"]))

    def move() -> None:
        while True:
            follower.path = paths.get()

    threading.Thread(target=move, daemon=True).start()
    try:
        link = Link(orders["port"], orders["key"])
        listener = socket.socket(fileno=orders["handed"][0]) if orders["handed"] else listen(link)
        server.run(follower, listener, link.key)
    except Exception:
        crashes.report("share")
        os._exit(1)


if __name__ == "__main__":
    main()
