"""Regenerate docs/images/screen*.svg by playing the demo in the real app, with fixed dice.

Run it as `python -m scripts.screenshots`.
"""

import asyncio
import os
import re
import sys
import tempfile
from html import escape
from pathlib import Path

from rich.cells import cell_len
from rich.style import Style

from tests.tui.driver import playing, strips
from vaelora_tracker.storage.saves import snapshot
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import folders
from vaelora_tracker.storage.settings.config import Settings
from vaelora_tracker.tui.app import TrackerApp

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
SEED = 11
OPENING = "start\nn\na b2 = 2 / 1\nn\n"
ROUND_ONE = f"{OPENING}a o block = - / 1\nn\ns c prone 2\n"
ROUND = (
    "start\nn\na b2",
    "\n2\n1\nn\n",
    "\n",
    "dodge 3\na c 4\nn\na b1 3\nn\n",
)
SHOTS = {
    # Name: terminal size, theme, and what is typed.
    "screen": ((120, 36), "dark", f"{ROUND_ONE}a b1 = 1,3,5,6,2,6,4 / 2\nn\na b1"),
    "screen-80": ((80, 24), "dark", OPENING),
    "screen-question": ((80, 24), "dark", f"{OPENING}a t\n"),
    "screen-form": ((80, 24), "light", "edit t\n"),
    # One round, frame by frame.
    **{
        f"round-{number}": ((80, 24), "dark", "".join(ROUND[:number]))
        for number in range(1, len(ROUND) + 1)
    },
}
CELL, ROW, MARGIN = 9, 19, 12
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,monospace"
# Borders are drawn as strokes, which meet whatever font the reader has. Each is (x, y) pairs in
# half cells, from the middle of its cell.
ARMS = {"l": (-1, 0), "r": (1, 0), "u": (0, -1), "d": (0, 1)}
STROKES = dict(
    zip(
        "─│┌┃",
        ["lr", "ud", "rd", "ud"],
        strict=True,
    )
)


def colours(style: Style) -> tuple[str, str]:
    assert style.color and style.bgcolor
    ink, ground = style.color.get_truecolor().hex, style.bgcolor.get_truecolor().hex
    return (ground, ink) if style.reverse else (ink, ground)


def piece_svg(text: str, style: Style, x: int, y: int, paper: str) -> str:
    ink, ground = colours(style)
    parts = []
    if ground != paper:
        size = f'width="{cell_len(text) * CELL}" height="{ROW}"'
        parts.append(f'<rect x="{x * CELL}" y="{y * ROW}" {size} fill="{ground}"/>')
    looks = ' font-weight="bold"' if style.bold else ""
    looks += ' font-style="italic"' if style.italic else ""
    looks += ' text-decoration="underline"' if style.underline else ""
    for word in re.finditer(r"[!-~]+|─+|\S", text):
        left, cells = (x + cell_len(text[: word.start()])) * CELL, cell_len(word[0])
        if arms := STROKES.get(word[0][0]):
            middle = f"M{left + cells * CELL / 2} {y * ROW + ROW / 2}"
            steps = (
                f"{middle}l{ARMS[a][0] * cells * CELL / 2} {ARMS[a][1] * ROW / 2}" for a in arms
            )
            parts.append(f'<path d="{"".join(steps)}" stroke="{ink}"/>')
        else:
            place = f'x="{left}" y="{y * ROW + 14}" textLength="{cells * CELL}"'
            parts.append(f'<text {place} fill="{ink}"{looks}>{escape(word[0])}</text>')
    return "".join(parts)


def svg(app: TrackerApp) -> str:
    """The cells that the app gave the terminal. Textual's own export loads a font from the web."""
    width, height = app.size.width * CELL + 2 * MARGIN, app.size.height * ROW + 2 * MARGIN
    base = Style(color=app.current_theme.foreground, bgcolor=app.current_theme.background)
    paper = colours(base)[1]
    rows = []
    for y, strip in enumerate(strips(app)):
        x, row = 0, ""
        for text, style, _ in strip.simplify():
            row += piece_svg(text, base + style, x, y, paper)
            x += cell_len(text)
        rows.append(row)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="15">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="{paper}"/>\n'
        f'<g transform="translate({MARGIN} {MARGIN})" shape-rendering="crispEdges">\n'
        + "\n".join(rows)
        + "\n</g></svg>\n"
    )


async def shoot(size: tuple[int, int], theme: str, typed: str, ruleset: str = "vaelora") -> str:
    with tempfile.TemporaryDirectory() as home:
        os.environ["VAELORA_HOME"] = home
        os.environ.pop("NO_COLOR", None)
        fight = snapshot.read(folders.shipped("saves") / f"{ruleset}.toml")[1]
        save = Save.create(Path(home, "demo.toml"), ruleset, seed=SEED, fight=fight)
        async with playing(save=save, size=size, settings=Settings(theme=theme)) as gm:
            for line in typed.splitlines(keepends=True):
                while line == "n\n" and gm.is_asking:
                    await gm.type("\n")
                await gm.type(line)
                if gm.screen.prompt.refusal:
                    sys.exit(f"`{gm.prompt}`: {gm.screen.prompt.refusal}")
            await gm.until(lambda: gm.rows[-1].strip())
            picture = svg(gm.app)
    return picture


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    for name, shot in SHOTS.items():
        (IMAGES / f"{name}.svg").write_text(asyncio.run(shoot(*shot)), encoding="utf-8")
        print(f"docs/images/{name}.svg")
