"""What each role looks like under each theme. Colour is never the only signal."""

from rich.style import Style

from vaelora_tracker.settings.config import THEMES

_SHAPES = {
    "bold": "bold",
    "italic": "italic",
    "title": "bold",
    "typed": "bold",
    "success": "bold",
    "mark": "bold underline",
    "cursor": "reverse",
    "chosen": "reverse bold",
    "alarm": "reverse bold",
    "asking": "reverse bold",
    # A camera needs dark on light, whatever the theme.
    "code": "not reverse not bold #000000 on #ffffff",
}
_COLOURS = {
    # In the order of `settings.THEMES`.
    "muted": ("#8f98ab", "#5d6472", "dim", "dim"),
    "border": ("#454d61", "#aeb2bb", "dim", "dim"),
    "accent": ("#e8b75c", "#8a5200", "yellow", "bold"),
    "pc": ("#7cc4f5", "#0b5cad", "cyan", "none"),
    "ally": ("#72d6c2", "#0a6e62", "cyan", "none"),
    "foe": ("#f2a08c", "#a3381c", "red", "none"),
    "good": ("#8fd67f", "#1f7020", "green", "none"),
    "hurt": ("#edc95f", "#805c00", "yellow", "none"),
    "grave": ("#ff7b7b", "#c01325", "red", "bold"),
    "status": ("#c9a6f7", "#6b35b5", "magenta", "none"),
    "mark": ("#ff9be0", "#a8127d", "magenta", "none"),
}
_GROUNDS = {
    "dark": {"": "#dde1ea on #161922", "bar": "on #232836", "active": "on #2b3245"},
    "light": {"": "#22252c on #fbf9f4", "bar": "on #ebe6da", "active": "on #f3e8c9"},
}
_BORROWED = {
    "title": "accent",
    "typed": "accent",
    "chosen": "accent",
    "success": "good",
    "warning": "hurt",
    "error": "grave",
    "alarm": "grave",
    "asking": "status",
    "down": "muted",
}
INKS = frozenset(("", "bold", "title", "typed", "success", *_COLOURS)) - {"mark"}
"""Roles under which a space looks like any other space."""


class Palette:
    def __init__(self, theme: str) -> None:
        colours = {role: looks[THEMES.index(theme)] for role, looks in _COLOURS.items()}
        colours |= {role: colours[lender] for role, lender in _BORROWED.items()}
        self._colours = colours | _GROUNDS.get(theme, {"active": "bold"})
        self._styles: dict[str, Style] = {}

    def __getitem__(self, roles: str) -> Style:
        if roles not in self._styles:
            names = ("", *roles.split())
            parts = [table.get(name) for name in names for table in (self._colours, _SHAPES)]
            self._styles[roles] = sum((Style.parse(part) for part in parts if part), Style())
        return self._styles[roles]
