"""The link as a QR code in a terminal."""

from vaelora_tracker.players.terminal.letters import half_blocks

_CELLS = {" ": (" ", False), "█": (" ", True), "▄": ("▄", False), "▀": ("▄", True)}


def qr_code(url: str) -> list[str]:
    """Return rows of blocks to draw dark on light, margin included: 19 for the longest link."""
    import segno

    code = segno.make_qr(url, error="L")
    return half_blocks([[bool(dark) for dark in row] for row in code.matrix_iter(border=4)])


def cells(row: str) -> list[tuple[str, bool]]:
    """Return the row in `▄` and backgrounds alone: each glyph, and whether it is light on dark.

    Some terminals leave a gap between lines. It would stripe `█` and `▀`, but it is filled with
    the background.
    """
    return [_CELLS.get(block, _CELLS[" "]) for block in row]


def painted(row: str) -> str:
    """Colour the row dark on light, which a camera needs whatever the terminal looks like."""
    colours = {False: "\x1b[38;5;16;48;5;231m", True: "\x1b[38;5;231;48;5;16m"}
    return "".join(colours[is_dark] + glyph for glyph, is_dark in cells(row)) + "\x1b[0m"
