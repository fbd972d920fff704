"""`config.toml`: the theme and the keys. A fault is named, and costs only its own setting."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from vaelora_tracker.core.text import fold, listed, suggest
from vaelora_tracker.disk.files import read_toml
from vaelora_tracker.errors import Refusal
from vaelora_tracker.settings import folders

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
    "log_up": "pageup",
    "log_down": "pagedown",
    "roster_up": "shift+up",
    "roster_down": "shift+down",
}
# Terminals send ctrl+h, i, j and m as Backspace, Tab and Enter; ctrl+c always cancels.
_BINDABLE = re.compile(
    r"ctrl\+[abd-gkln-z]|f[1-9]|f1[0-2]|pageup|pagedown|insert"
    r"|(?:shift|ctrl)\+(?:up|down|left|right|home|end)"
)
_ADVICE = "use ctrl and a letter (not c, h, i, j or m), f1 to f12, pageup, pagedown or shift+up"


@dataclass(frozen=True)
class Settings:
    theme: str = THEMES[0]
    keys: Mapping[str, str] = field(
        default_factory=lambda: {key: action for action, key in DEFAULT_KEYS.items()}
    )
    """The action of each bound key."""
    faults: tuple[str, ...] = ()


def load_settings() -> Settings:
    path = folders.config_file()
    try:
        data = read_toml(path) if path.exists() else {}
    except (Refusal, OSError) as error:
        return Settings(faults=(f"{error} The default settings are in use.",))
    faults: list[str] = []
    theme, keys = THEMES[0], {}
    for name, value in data.items():
        if fold(name) == "theme" and isinstance(value, str) and fold(value) in THEMES:
            theme = fold(value)
        elif fold(name) == "theme":
            faults.append(f"theme: must be {listed(THEMES, 'or')}, not `{str(value)[:40]}`.")
        elif fold(name) == "keys" and isinstance(value, dict):
            keys = value
        elif fold(name) == "keys":
            faults.append("keys: must be a table, under a line that reads [keys].")
        else:
            faults.append(
                f"{name[:40]}: there is no such setting.{suggest(name, ('theme', 'keys'))}"
            )
    bound = _bind(keys, faults)
    return Settings(theme, bound, tuple(f"{path}: {fault}" for fault in faults))


def _bind(table: dict[str, Any], faults: list[str]) -> dict[str, str]:
    """The user's keys, then the defaults of other actions where those keys are still free."""
    actions = {fold(action): action for action in DEFAULT_KEYS}
    bound: dict[str, str] = {}
    chosen = set()
    for name, value in table.items():
        try:
            if fold(name) == "theme":
                raise Refusal("move this line above [keys].")
            if fold(name) not in actions:
                raise Refusal(f"there is no such action.{suggest(name, DEFAULT_KEYS)}")
            keys = [_key(one, bound) for one in (value if isinstance(value, list) else [value])]
        except Refusal as refusal:
            faults.append(f"keys.{name[:40]}: {refusal}")
            continue
        bound |= dict.fromkeys(keys, actions[fold(name)])
        chosen.add(actions[fold(name)])
    for action, key in DEFAULT_KEYS.items():
        if action not in chosen:
            bound.setdefault(key, action)
    return bound


def _key(value: object, bound: Mapping[str, str]) -> str:
    key = "".join(str(value).lower().split()).replace("-", "+").replace("^", "ctrl+")
    if not _BINDABLE.fullmatch(key):
        raise Refusal(f"`{str(value)[:40]}` cannot be bound: {_ADVICE}.")
    if key in bound:
        raise Refusal(f"{key} is already the key for {bound[key]}.")
    return key
