"""Cuts a line into words. Only double quotes quote: an apostrophe is a letter."""

import re
from functools import lru_cache
from typing import NamedTuple

from vaelora_tracker.errors import Malformed

_WORD = re.compile(r'(?:[^\s",]|"[^"]*(?:"|$)|,\s*)+')
_KEY = re.compile(r'((?:[^\s"=]|"[^"]*")+)(?<![<>])=(.*)', re.DOTALL)
"""The `>=` and `<=` of dice are no setting."""
_QUOTED = re.compile(r'"((?:[^"]|"")*)(?:"|$)')
_ITEM = re.compile(r'(?:[^",]|"[^"]*"?)+')
_RESULTS = re.compile(r'"[^"]*"|(?<=\s)=')
_BARE = re.compile(r'[^\s",=:#]+')


class Token(NamedTuple):
    raw: str
    start: int
    end: int

    @property
    def setting(self) -> tuple[str, str] | None:
        """The key and the still quoted value, if this is `key=value`."""
        return split_setting(self.raw)


def split_setting(word: str) -> tuple[str, str] | None:
    """Returns the key and the still quoted value, if the word is `key=value`."""
    found = _KEY.fullmatch(word) if "=" in word else None
    return (unquote(found[1]), found[2]) if found else None


def straighten(line: str) -> str:
    """Replaces the tabs and curly quotes of pasted text. The length stays the same."""
    return line.replace("\t", " ").replace("“", '"').replace("”", '"')


def tokenize(text: str, *, partial: bool = False) -> list[Token]:
    """Returns the words. A space after a comma does not end a word, so `b1, b2` is one list."""
    if text.count('"') % 2 and not partial:
        raise Malformed('A quote (") is not closed.')
    return [Token(found[0], *found.span()) for found in _WORD.finditer(text)]


def unquote(raw: str) -> str:
    """Takes the quotes off. Inside quotes, a doubled quote stands for one."""
    return _QUOTED.sub(lambda found: found[1].replace('""', '"'), raw) if '"' in raw else raw


def quote(text: str) -> str:
    """Returns the text as one word."""
    return text if _BARE.fullmatch(text) else '"' + text.replace('"', '""') + '"'


@lru_cache(maxsize=8192)
def items(raw: str) -> tuple[str, ...]:
    """Returns the items between commas, without their quotes."""
    return tuple(unquote(item.strip()) for item in _ITEM.findall(raw) if item.strip())


def split_results(line: str) -> tuple[str, tuple[str, ...]]:
    """Returns the command, and the results after its ` = `."""
    marks = [found.start() for found in _RESULTS.finditer(line) if found[0] == "="]
    if not marks:
        return line, ()
    results = tuple(part.strip() for part in line[marks[0] + 1 :].split("/"))
    if not all(results):
        raise Malformed("A result is missing after `=` or `/`; `-` leaves one to the app.")
    return line[: marks[0]].rstrip(), results
