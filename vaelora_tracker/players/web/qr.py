"""The link as a QR code in a terminal."""

from rich.text import Text

from vaelora_tracker.players.terminal.letters import half_blocks

_DARK, _LIGHT = "color(16)", "color(231)"
_CELLS = {
    " ": (" ", f"on {_LIGHT}"),
    "█": (" ", f"on {_DARK}"),
    "▄": ("▄", f"{_DARK} on {_LIGHT}"),
    "▀": ("▄", f"{_LIGHT} on {_DARK}"),
}


def qr_code(url: str) -> list[str]:
    """Rows of blocks to draw dark on light, margin included: 19 for the longest link."""
    import segno

    code = segno.make_qr(url, error="L")
    return half_blocks([[bool(dark) for dark in row] for row in code.matrix_iter(border=4)])


def painted(row: str) -> Text:
    """The row in `▄` and backgrounds alone. Some terminals leave a gap above each line's glyphs,
    which would stripe `█` and `▀`, but they fill it with the background."""
    return Text.assemble(*(_CELLS[cell] for cell in row))
