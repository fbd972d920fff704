"""Narrowing a trigger or a modifier to some rolls and harm, as in `only=melee+magic,fire`.

Commas part the alternatives, `+` joins words that must all hold, and `-` negates a word.
"""

from collections.abc import Collection

from vaelora_tracker.core.text import fold


def passes(only: str, words: Collection[str]) -> bool:
    if not only:
        return True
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
