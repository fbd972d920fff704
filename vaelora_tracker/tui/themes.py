"""The four themes, and their variables for styling text. Colour is never the only signal."""

from textual.theme import BUILTIN_THEMES, Theme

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
_STYLES = {
    # Each is a variable of the theme, as in `Content.styled("Ana", "$pc")`.
    **{name: f"{{{name}}}" for name in ("muted", "pc", "ally", "foe", "status")},
    **{name: f"{{{name}}}" for name in ("good", "hurt", "grave")},
    "line": "{border}",
    "bar": "on {bar}",
    "active": "on {active}",
    "title": "bold {accent}",
    "typed": "bold {accent}",
    "chosen": "reverse bold {accent}",
    "counted": "bold {good}",
    "mark": "bold underline {mark}",
    "danger": "{grave}",
    "alarm": "reverse bold {grave}",
}
_WITHOUT_SHADES = {"muted": "dim", "line": "dim", "active": "bold"}
_WITHOUT_COLOUR = {"grave": "bold", "danger": "bold"}
ANSI_THEMES = ("terminal", "mono")


def textual_theme(name: str) -> Theme:
    is_ansi = name in ANSI_THEMES
    colour = {key: f"ansi_{value}" if is_ansi else value for key, value in _PALETTES[name].items()}
    styles = _STYLES | (_WITHOUT_SHADES if is_ansi else {})
    styles |= _WITHOUT_COLOUR if name == "mono" else {}
    variables = {
        **{key: style.format_map(colour) for key, style in styles.items()},
        "faint": colour["muted"],
        "rule": colour["border"],
        "scrollbar": colour["border"],
        "scrollbar-background": colour["ground"],
        "footer-background": colour["bar"],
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
