"""The four themes, and how each role of text looks in them. Colour is never the only signal."""

from functools import cache, lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.theme import BUILTIN_THEMES, Theme

from vaelora_tracker.tui.lines import Line

_COLOURS = {
    # Dark, light, and the terminal's own.
    "text": ("#dde1ea", "#22252c", "default"),
    "ground": ("#161922", "#fbf9f4", "default"),
    "bar": ("#232836", "#ebe6da", "default"),
    # Among 256 colours this becomes a dark grey; a bluer one would become a bright teal.
    "active": ("#2e313a", "#f3e8c9", "default"),
    "muted": ("#a0a8b8", "#565c69", "default"),
    "border": ("#454d61", "#aeb2bb", "default"),
    "accent": ("#e8b75c", "#8a5200", "yellow"),
    "pc": ("#7cc4f5", "#0b5cad", "cyan"),
    "ally": ("#72d6c2", "#0a6e62", "cyan"),
    "foe": ("#f2a08c", "#a3381c", "red"),
    "good": ("#8fd67f", "#1f7020", "green"),
    "hurt": ("#edc95f", "#805c00", "yellow"),
    "grave": ("#ff7b7b", "#c01325", "red"),
    "status": ("#c9a6f7", "#6b35b5", "magenta"),
    "mark": ("#ff9be0", "#a8127d", "magenta"),
}
_PALETTES = {
    theme: {role: (*colours, "default")[at] for role, colours in _COLOURS.items()}
    for at, theme in enumerate(("dark", "light", "terminal", "mono"))
}
_ROLES = {
    "": "{text} on {ground}",
    "bar": "on {bar}",
    "active": "on {active}",
    "bold": "bold",
    "italic": "italic",
    "title": "bold {accent}",
    "typed": "bold {accent}",
    "chosen": "reverse bold {accent}",
    "success": "bold {good}",
    "mark": "bold underline {mark}",
    "warning": "{hurt}",
    "error": "{grave}",
    "alarm": "reverse bold {grave}",
    "down": "{muted}",
    "selected": "reverse",
    # A camera needs dark on light, whatever the theme.
    "code": "not reverse not bold #000000 on #ffffff",
    "code_inverse": "not reverse not bold #ffffff on #000000",
}
_WITHOUT_SHADES = {"muted": "dim", "down": "dim", "border": "dim", "active": "bold"}
_WITHOUT_COLOUR = {"accent": "bold", "grave": "bold", "error": "bold"}
ANSI_THEMES = ("terminal", "mono")


def textual_theme(name: str) -> Theme:
    is_ansi = name in ANSI_THEMES
    colour = {role: "ansi_" * is_ansi + value for role, value in _PALETTES[name].items()}
    variables = {
        "muted": colour["muted"],
        "rule": colour["border"],
        "scrollbar": colour["border"],
        "scrollbar-background": colour["ground"],
        "footer-key-foreground": colour["accent"],
        "footer-description-foreground": colour["muted"],
    }
    return Theme(
        name,
        primary=colour["accent"],
        accent=colour["accent"],
        secondary=colour["status"],
        warning=colour["hurt"],
        error=colour["grave"],
        success=colour["good"],
        foreground=colour["text"],
        background=colour["ground"],
        surface=colour["ground"],
        panel=colour["bar"],
        dark=name != "light",
        ansi=is_ansi,
        variables=(BUILTIN_THEMES["ansi-dark"].variables if is_ansi else {}) | variables,
    )


@cache
def style_of(theme: str, roles: str) -> Style:
    """`roles` are names with spaces between them; a later one wins."""
    looks = {role: f"{{{role}}}" for role in _COLOURS} | _ROLES
    looks |= _WITHOUT_SHADES if theme in ANSI_THEMES else {}
    looks |= _WITHOUT_COLOUR if theme == "mono" else {}
    parts = (looks[role].format_map(_PALETTES[theme]) for role in ("", *roles.split()))
    return Style.combine(map(Style.parse, parts))


@lru_cache(maxsize=8)
def ground(theme: str, region: Region, role: str = "") -> list[Strip]:
    """Every frame asks for what lies behind the panels, though none of it changes."""
    return [Strip.blank(region.width, style_of(theme, role))] * region.height


def painted(line: Line, theme: str) -> Strip:
    return Strip([Segment(text, style_of(theme, role)) for text, role, _ in line if text])
