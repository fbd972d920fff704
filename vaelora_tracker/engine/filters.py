"""Narrows a trigger or a modifier to some rolls and harm, as in `only=melee+magic,fire`.

Commas part the alternatives, `+` joins words that must all hold, and `-` negates a word.
"""

from collections.abc import Collection
from functools import lru_cache

from vaelora_tracker.engine.text import fold


def passes(only: str, words: Collection[str]) -> bool:
    return not only or _passes(only, frozenset(words))


@lru_cache(maxsize=4096)
def _passes(only: str, words: frozenset[str]) -> bool:
    held = set(map(fold, words))
    return any(
        all((fold(word) in held) != word.lstrip().startswith("-") for word in some.split("+"))
        for some in only.split(",")
    )


def words_in(only: str) -> list[str]:
    return [word.strip().removeprefix("-") for word in only.replace("+", ",").split(",")]


def in_words(only: str) -> str:
    return (
        only.replace(",", " or ")
        .replace("+-", " and not ")
        .replace("+", " and ")
        .replace("-", "not ")
    )
