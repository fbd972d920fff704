"""Defines an action: a verb and its words, read once, with its names still unresolved.

A typed line, a power's step, the policy's choice and an imported attack are all actions.
`read_action` parses one, `Action.of` builds one, and `str` prints either as it is typed.
"""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

from msgspec import Struct

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.roster import LISTS
from vaelora_tracker.engine.text import fold
from vaelora_tracker.language.roles import ROLES
from vaelora_tracker.language.tokens import items, split_setting, tokenize, unquote

_SECRET = re.compile(r"secret\s+(?=\S)", re.IGNORECASE)
_PLAIN_VALUE = re.compile(r'[^\s";]*[^\s";,]')
_SO_MANY = re.compile(r"(\w+):([0-9]{1,7})")


class Selector(NamedTuple):
    """A word that stands for combatants. Only a fight can say whom it means."""

    kind: str
    """A role such as `target`, a list such as `party`, `zone`, or `name`."""
    word: str
    """As it was written, without quotes."""
    most: int | None = None
    """How many of them it takes, as in `allies:2`."""


@lru_cache(maxsize=8192)
def read_selectors(raw: str) -> tuple[Selector, ...]:
    """Returns a selector for each item of a list such as `target,@ford,wolf1`."""
    return tuple(map(_selector, items(raw)))


def _selector(word: str) -> Selector:
    if (some := _SO_MANY.fullmatch(word)) and fold(some[1]) in (*ROLES, *LISTS):
        return Selector(fold(some[1]), word, int(some[2]))
    if fold(word) in (*ROLES, *LISTS, "scene"):
        return Selector(fold(word), word)
    return Selector("zone" if word.startswith("@") else "name", word)


class Action(Struct, frozen=True, dict=True, cache_hash=True):
    verb: str
    words: tuple[str, ...] = ()
    """Each as it is typed, with its quotes. A `key=value` is one word."""
    secret: bool = False

    @classmethod
    def of(cls, verb: str, /, *words: str, **keys: object) -> Self:
        """Builds one from words as they are typed, and keys, whose values it quotes if need be.

        Empty words and keys are left out.
        """
        given = {key: str(value) for key, value in keys.items() if value not in (None, "")}
        settings = [write_setting(key, value) for key, value in given.items()]
        return cls(verb, (*_words(" ".join(words)), *settings))

    def __str__(self) -> str:
        line = f"{self.verb} {self.text}".strip()
        return f"secret {line}" if self.secret else line

    @cached_property
    def text(self) -> str:
        """All that follows the verb."""
        return " ".join(self.words)

    @cached_property
    def keys(self) -> Mapping[str, str]:
        """The value of each `key=value`, without its quotes."""
        settings = filter(None, map(split_setting, self.words))
        return {key: unquote(value) for key, value in settings}

    @cached_property
    def bare_words(self) -> tuple[str, ...]:
        """The words that are no `key=value`."""
        return tuple(word for word in self.words if not split_setting(word))

    @cached_property
    def who(self) -> tuple[Selector, ...]:
        """Whom the first word names, for a verb that begins with WHO."""
        return read_selectors(self.bare_words[0]) if self.bare_words else ()

    def with_words(self, *words: str) -> Self:
        return replace(self, words=(*self.words, *words)) if words else self

    def aimed_at(self, who: str, place: int = 0) -> Self:
        """Returns the action with this in place of its first word, or of a later one."""
        return replace(self, words=(*self.words[:place], who, *self.words[place + 1 :]))


@lru_cache(maxsize=8192)
def read_action(line: str) -> Action:
    """Cuts a line into its verb and words. Whether a system has that verb is not looked at."""
    secret = _SECRET.match(line := line.strip())
    verb, *words = _words(line[secret.end() :] if secret else line) or ("",)
    return Action(verb.lower(), tuple(words), bool(secret))


def write_setting(key: str, value: str) -> str:
    """Returns `key=value` as one word."""
    key = key if _PLAIN_VALUE.fullmatch(key) else _quoted(key)
    return f"{key}={value if _PLAIN_VALUE.fullmatch(value) else _quoted(value)}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _words(text: str) -> tuple[str, ...]:
    return tuple(token.raw for token in tokenize(text, partial=True))
