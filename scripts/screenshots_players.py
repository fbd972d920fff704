"""Draw the manual's pictures of the players' view: `python -m scripts.screenshots_players`.

It needs Chromium, its driver and the `browser` extra.
"""

import io
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.terminal_theme import TerminalTheme

from tests.players import browser
from vaelora_tracker.players.phones.messages import phone_of
from vaelora_tracker.players.terminal import board, style
from vaelora_tracker.players.view import View, view_of
from vaelora_tracker.players.web.sharing import Sharing
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves import catalog

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
SCRIPT = (
    "add Wren pc health=6 init=7",
    "add Bram pc health=8 init=2",
    'add 11 "Marsh Rat" dr=2',
    "add 4 Ashling Wretch",
    "add 2 Raider health=5 init=4",
    "count oren arrows 14/20",
    "power ilse Draught: free, 2 uses; heal target 2",
    "map bank ford woods",
    "set captain,raiders,marshrats zone=ford",
    "set ashlingwretches zone=woods",
    "start",
    "damage marshrat2,marshrat7 2",
    "damage marshrat4 1",
    "ilse: attack b2 = 5,6,2,5,6,1,5",
    "damage oren 4",
    "status oren prone",
    "status oren poison 2",
    "damage captain 1",
    "set captain zone=bank",
    "captain: attack tamsin dodge = 3 / 5,2,6,1",
    "tamsin: attack b1 = 1,1,3,5,6,4,6 / 2,4",
    "next",
    "next",
    "next",
    "next",
    "next",
    "next",
)


def terminal_page(view: View) -> str:
    console = Console(file=io.StringIO(), record=True, width=120, color_system="truecolor")
    console.print(*board.draw(view, 120, 36), sep="\n")
    ground, ink = (tuple(bytes.fromhex(colour[1:])) for colour in (style.GROUND, style.INK))
    return console.export_html(
        theme=TerminalTheme(ground, ink, [ink] * 8),
        inline_styles=True,
        code_format='<meta charset="utf-8">'
        '<body style="background:{background};color:{foreground}">'
        "<pre style=\"font:20px/23px 'DejaVu Sans Mono',monospace;margin:0\">{code}</pre>",
    )


def play(session: Session, *lines: str) -> None:
    for line in lines:
        if error := session.submit(line).error:
            sys.exit(f"`{line}`: {error}")


def main() -> None:
    if lacking := browser.missing():
        sys.exit(f"This needs {lacking}.")
    with TemporaryDirectory() as home, browser.chromium() as driver:
        os.environ["VAELORA_HOME"] = home
        sharing, save = Sharing(), catalog.demo("vaelora")
        play(Session(save), *SCRIPT)
        session = Session(save, asks=True, verbs=[sharing.verb])
        play(session, "share play port=0")
        url = session.reply.shown[0].split()[-1]

        def shoot(name: str, url: str, *size: object) -> None:
            browser.visit(driver, url, *size)
            time.sleep(1)
            driver.save_screenshot(IMAGES / f"players-{name}.png")

        terminal = Path(home, "watch.html")
        terminal.write_text(terminal_page(view_of(save)), encoding="utf-8")
        shoot("watch", terminal.as_uri(), (1464, 850))
        shoot("tv", url, browser.TV, 2 / 3)
        sharing.room.seats.give(phone_of(driver.execute_script("return secret")), "Tamsin")
        play(session, "tamsin: attack b1")
        sharing.refresh()
        shoot("phone", url, browser.PHONE, 1.5)
        shoot("sideways", url, browser.PHONE_ON_ITS_SIDE)
        sharing.close()
        save.close()


if __name__ == "__main__":
    main()
