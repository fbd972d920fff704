"""The game's own traits that are a line of content, such as `always soak=+1 only=blunt`.

They are read from the shipped file and not from the library, so that they hold for gear in any
save, and when a GM's file replaces a trait's help. They are not listed among anyone's powers.
"""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from vaelora_tracker.powers.text import read_power
from vaelora_tracker.shipped_files import shipped
from vaelora_tracker.systems.vaelora.hearing import Names


class Line(NamedTuple):
    keys: Mapping[str, str]
    reminder: str


@cache
def all_lines() -> dict[str, Line]:
    text = (shipped("content") / "vaelora" / "gear-traits.toml").read_text("utf-8")
    return {
        name: Line(read_power(line).always, entry.get("reminder", ""))
        for entry in tomllib.loads(text)["trait"]
        for name, line in entry.get("power", {}).items()
    }


@lru_cache(maxsize=1024)
def lines_of(traits: Names) -> list[tuple[str, Line]]:
    return [(name, line) for name, line in all_lines().items() if name in traits] if traits else []


def is_built_in(name: str, text: str) -> bool:
    return name in all_lines() and all_lines()[name].keys == read_power(text).always
