"""Reads `config.toml`: the theme and the keys. A fault is named, and costs only its own setting."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import Struct, field

from vaelora_tracker.engine.text import fold, listed, printable, suggest
from vaelora_tracker.errors import Malformed, Refusal, Unknown
from vaelora_tracker.storage.disk import files
from vaelora_tracker.storage.settings import folders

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

# Terminals send ctrl+h, i, j and m as Backspace, Tab and Enter; ctrl+c always cancels.
_BINDABLE = re.compile(
    r"ctrl\+[abd-gkln-z]|f[1-9]|f1[0-2]|pageup|pagedown|insert"
    r"|(?:shift|ctrl)\+(?:up|down|left|right|home|end)"
)
_HINT = "use ctrl and a letter (not c, h, i, j or m), f1 to f12, pageup, pagedown or shift+up"


class Settings(Struct, frozen=True, kw_only=True):
    theme: str = THEMES[0]
    keys: Mapping[str, str] = field(
        default_factory=lambda: {key: action for action, key in DEFAULT_KEYS.items()}
    )
    """The action of each bound key."""
    faults: tuple[str, ...] = ()


def load_settings() -> Settings:
    path = folders.config_file()
    try:
        if not path.exists():
            return Settings()
        text = files.read_text(path)
        data = files.parse_toml(text, path)
    except (Refusal, OSError) as error:
        return Settings(faults=(f"{error} The default settings are in use.",))
    faults: list[str] = []

    @contextmanager
    def setting(*names: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            where = f"{path}{_line_of(names[-1], text)}: {'.'.join(names)[:50]}"
            faults.append(printable(f"{where}: {refusal}"))

    theme: str = THEMES[0]
    chosen: dict[str, list[str]] = {}
    for name, value in data.items():
        with setting(name):
            if _spelt(name, ("theme", "keys"), "setting") == "theme":
                theme = _theme(value)
                continue
            if not isinstance(value, dict):
                raise Malformed("must be a table, under a line that reads [keys].")
            for action, keys in value.items():
                with setting(name, action):
                    chosen |= {_action(action): _keys(keys, chosen)}
    return Settings(theme=theme, keys=_bound(chosen), faults=tuple(faults))


def _spelt(word: str, words: Iterable[str], what: str) -> str:
    for known in words:
        if fold(known) == fold(word):
            return known
    raise Unknown(f"there is no such {what}.{suggest(word, words)}")


def _theme(value: object) -> str:
    if (theme := fold(str(value))) not in THEMES:
        raise Malformed(f"must be {listed(THEMES, 'or')}, not `{str(value)[:40]}`.")
    return theme


def _action(name: str) -> str:
    if fold(name) == "theme":
        raise Malformed("move this line above [keys].")
    return _spelt(name, DEFAULT_KEYS, "action")


def _keys(value: Any, chosen: Mapping[str, list[str]]) -> list[str]:
    keys = []
    for one in value if isinstance(value, list) else [value]:
        key = "".join(str(one).lower().split()).replace("-", "+").replace("^", "ctrl+")
        if not _BINDABLE.fullmatch(key):
            raise Malformed(f"`{str(one)[:40]}` cannot be bound: {_HINT}.")
        if taken := next((action for action, its in chosen.items() if key in its), None):
            raise Malformed(f"{key} is already the key for {taken}.")
        keys.append(key)
    return keys


def _bound(chosen: Mapping[str, list[str]]) -> dict[str, str]:
    """Return the user's keys, then the defaults of other actions where those keys are free."""
    bound = {key: action for action, keys in chosen.items() for key in keys}
    for action, key in DEFAULT_KEYS.items():
        if action not in chosen:
            bound.setdefault(key, action)
    return bound


def _line_of(name: str, text: str) -> str:
    """Return where a key is. The parser keeps no lines, so it is looked for."""
    for number, line in enumerate(text.split("\n"), 1):
        if fold(re.split(r"[=\]]", line)[0].rpartition(".")[2].strip(" \t[\"'")) == fold(name):
            return f", line {number}"
    return ""
