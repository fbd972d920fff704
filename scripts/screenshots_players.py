"""Draw the manual's pictures of the players' view: `python -m scripts.screenshots_players`.

It needs Chromium, its driver and the `browser` extra.
"""

import io
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.terminal_theme import TerminalTheme

from tests.players import browser, loopback
from vaelora_tracker.players.terminal import board, style
from vaelora_tracker.players.view import View, view_of
from vaelora_tracker.saves import catalog
from vaelora_tracker.session.session import Session

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
SCRIPT = (
    "start",
    "ilse: attack b2 = 5,6,2,5,6,1,5",
    "damage oren 4",
    "status oren prone",
    "status oren poison 2",
    "damage captain 1",
    "captain: attack tamsin dodge = 3 / 5,2,6,1",
    "tamsin: attack b1 = 1,1,3,5,6,4,6 / 2,4",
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


def main() -> None:
    if lacking := browser.missing():
        sys.exit(f"This needs {lacking}.")
    with TemporaryDirectory() as home:
        os.environ["VAELORA_HOME"] = home
        session = Session(catalog.demo("vaelora"))
        for line in SCRIPT:
            if error := session.submit(line).error:
                sys.exit(f"`{line}`: {error}")
        terminal = Path(home, "watch.html")
        terminal.write_text(terminal_page(view_of(session.save)), encoding="utf-8")
        with loopback.serving(session.save.path) as port, browser.chromium() as driver:
            url = f"http://127.0.0.1:{port}/"
            for name, *where in (
                ("tv", url, (1280, 720)),
                ("phone", url, browser.PHONE, 1.5),
                ("watch", terminal.as_uri(), (1464, 850)),
            ):
                browser.visit(driver, *where)
                driver.save_screenshot(IMAGES / f"players-{name}.png")
        session.save.close()


if __name__ == "__main__":
    main()
