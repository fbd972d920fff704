"""Lists the themes and the actions that `config.toml` can name."""

THEMES = ("dark", "light", "terminal", "mono")
DEFAULT_KEYS = {
    "next": "ctrl+n",
    "undo": "ctrl+z",
    "redo": "ctrl+y",
    "quit": "ctrl+q",
    "help": "f1",
    "edit": "f2",
    "browse": "f3",
    "saves": "f4",
    "palette": "ctrl+p",
    "take": "ctrl+t",
    "decline": "ctrl+g",
    "log_up": "pageup",
    "log_down": "pagedown",
    "roster_up": "shift+up",
    "roster_down": "shift+down",
}
