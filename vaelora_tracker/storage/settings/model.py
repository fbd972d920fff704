"""Defines the pydantic model of `config.toml`."""

import re
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from vaelora_tracker.engine.text import fold, listed, suggest
from vaelora_tracker.storage.settings.choices import DEFAULT_KEYS, THEMES

# Terminals send ctrl+h, i, j and m as Backspace, Tab and Enter; ctrl+c always cancels.
_BINDABLE = re.compile(
    r"ctrl\+[abd-gkln-z]|f[1-9]|f1[0-2]|pageup|pagedown|insert"
    r"|(?:shift|ctrl)\+(?:up|down|left|right|home|end)"
)
_HINT = "use ctrl and a letter (not c, h, i, j or m), f1 to f12, pageup, pagedown or shift+up"


def _spelt(word: str, words: Iterable[str]) -> str:
    return next((known for known in words if fold(known) == fold(word)), word)


def _theme(value: object) -> str:
    if (theme := _spelt(str(value), THEMES)) not in THEMES:
        raise ValueError(f"must be {listed(THEMES, 'or')}, not `{theme[:40]}`.")
    return theme


def _action(name: str) -> str:
    if fold(name) == "theme":
        raise ValueError("move this line above [keys].")
    if (action := _spelt(name, DEFAULT_KEYS)) not in DEFAULT_KEYS:
        raise ValueError(f"there is no such action.{suggest(name, DEFAULT_KEYS)}")
    return action


def _keys(value: object) -> list[str]:
    keys = []
    for one in value if isinstance(value, list) else [value]:
        keys.append("".join(str(one).lower().split()).replace("-", "+").replace("^", "ctrl+"))
        if not _BINDABLE.fullmatch(keys[-1]):
            raise ValueError(f"`{str(one)[:40]}` cannot be bound: {_HINT}.")
    return keys


Action = Annotated[str, AfterValidator(_action)]
Keys = Annotated[list[str], BeforeValidator(_keys)]


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid")

    theme: Annotated[str, BeforeValidator(_theme)] = THEMES[0]
    keys: dict[Action, Keys] = {}


def _cause(error: ErrorDetails) -> str:
    if error["type"] == "extra_forbidden":
        return f"there is no such setting.{suggest(str(error['loc'][0]), Config.model_fields)}"
    if error["type"] == "dict_type":
        return "must be a table, under a line that reads [keys]."
    return error["msg"].removeprefix("Value error, ")


def read_config(data: dict[str, Any]) -> tuple[Config, dict[str, str]]:
    """Return the settings that are sound, and what is wrong with each other one, by its name."""
    data = {_spelt(name, Config.model_fields): value for name, value in data.items()}
    faults: dict[str, str] = {}
    try:
        return Config.model_validate(data), faults
    except ValidationError as failure:
        for error in failure.errors(include_url=False):
            place = [str(step) for step in error["loc"][:2]]
            (data[place[0]] if place[1:] else data).pop(place[-1], None)
            faults.setdefault(place[-1], f"{'.'.join(place)[:50]}: {_cause(error)}")
    return Config.model_validate(data), faults
