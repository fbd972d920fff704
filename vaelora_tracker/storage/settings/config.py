"""Reads `config.toml`: the theme and the keys. A fault is named, and costs only its own setting."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, field

from vaelora_tracker.engine.text import fold, printable
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.disk import files
from vaelora_tracker.storage.settings import folders
from vaelora_tracker.storage.settings.choices import DEFAULT_KEYS as DEFAULT_KEYS
from vaelora_tracker.storage.settings.choices import THEMES as THEMES


class Settings(Struct, frozen=True):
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
        return _checked(path)
    except (Refusal, OSError) as error:
        return Settings(faults=(f"{error} The default settings are in use.",))


def _checked(path: Path) -> Settings:
    # Without a file, the first frame does not wait for pydantic.
    from vaelora_tracker.storage.settings.model import read_config

    text = files.read_text(path)
    config, faults = read_config(files.parse_toml(text, path))
    bound = _bind(config.keys, faults)
    said = (f"{path}{_line_of(name, text)}: {fault}" for name, fault in faults.items())
    return Settings(config.theme, bound, tuple(map(printable, said)))


def _bind(chosen: Mapping[str, list[str]], faults: dict[str, str]) -> dict[str, str]:
    """Return the user's keys, then the defaults of other actions where those are still free."""
    bound: dict[str, str] = {}
    for action, keys in chosen.items():
        if taken := next((key for key in keys if key in bound), None):
            faults[action] = f"keys.{action}: {taken} is already the key for {bound[taken]}."
        else:
            bound |= dict.fromkeys(keys, action)
    for action, key in DEFAULT_KEYS.items():
        if action not in chosen or action in faults:
            bound.setdefault(key, action)
    return bound


def _line_of(name: str, text: str) -> str:
    """Return where a key is. The parser keeps no lines, so it is looked for."""
    for number, line in enumerate(text.split("\n"), 1):
        if fold(re.split(r"[=\]]", line)[0].rpartition(".")[2].strip(" \t[\"'")) == fold(name):
            return f", line {number}"
    return ""
