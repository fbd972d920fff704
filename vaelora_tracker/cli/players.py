"""`watch` and `serve`: the players' view, outside the app."""

import os
import sys
import time
from argparse import Namespace

from vaelora_tracker.cli.saves import named_or_last
from vaelora_tracker.players import plain
from vaelora_tracker.players.follower import PAUSE, Follower
from vaelora_tracker.storage.saves.save import Save


def _follow(name: str | None) -> Follower:
    path = named_or_last(name)
    # The GM is at the keyboard now, so this once they are told what is wrong with it.
    Save.open(path, read_only=True).close()
    follower = Follower(path.absolute())
    follower.poll()
    return follower


def watch(options: Namespace) -> int:
    follower = _follow(options.save)
    if sys.stdout.isatty() and sys.stdin.isatty() and os.environ.get("TERM") != "dumb":
        from vaelora_tracker.players.terminal.watch import Watch

        app = Watch(follower)
        app.run(mouse=False)
        return app.return_code or 0
    while True:
        print(*plain.lines(follower.view), "", sep="\n", flush=True)
        while not follower.poll():
            time.sleep(3 * PAUSE)


def serve(options: Namespace) -> int:
    from vaelora_tracker.players.web import server
    from vaelora_tracker.players.web.link import describe, open_link
    from vaelora_tracker.players.web.qr import painted, qr_code

    follower = _follow(options.save)
    lan = options.lan or options.new_link
    link, listener = open_link(
        lan=lan, port=options.port, renew=options.new_link, port_option="--port "
    )
    lines = describe(link)
    if lan:
        lines += map(painted if sys.stdout.isatty() else str, qr_code(link.urls()[0]))
    else:
        lines.append("`--lan` opens it to the room's phones.")
    print(*lines, "Press ctrl+c to stop.", sep="\n", flush=True)
    if sys.platform != "win32":
        os.nice(10)  # The GM's screen comes first.
    with listener:
        server.run(follower, listener, link.key)
    return 0
