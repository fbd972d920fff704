"""Matching what was typed against names, and reading plain values."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import parse_digits, plain_minus
from vaelora_tracker.errors import Ambiguous, Malformed, OverLimit, Unknown

T = TypeVar("T")

CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
"""What could move the cursor, reverse the text, or fail to encode."""

_GAPS = re.compile(r"[\s\-_]+")
_MARKS = re.compile("[,()'’]")
_LETTERS = str.maketrans({"’": "'", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})


# A key's search folds every name in the library, so a smaller cache than that would never hit.
@lru_cache(maxsize=1 << 17)
def fold(text: str) -> str:
    """The form in which names are compared: no case, accents, spaces or hyphens."""
    if text.isascii():
        return _GAPS.sub("", text.lower())
    parts = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    return _GAPS.sub("", "".join(c for c in parts if not unicodedata.combining(c)))


def printable(text: str) -> str:
    """Text from outside, made safe to quote in a message."""
    return CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def check_text(text: str, what: str = "A line", limit: int = limits.LINE) -> str:
    if len(text) > limit:
        raise OverLimit(f"{what} is over the limit of {limit:,} characters.")
    if found := CONTROL.search(text):
        raise Malformed(f"{what} cannot hold the control character U+{ord(found[0]):04X}.")
    return text


def check_name(name: str) -> str:
    if not fold(check_text(name, "A name", limits.NAME)):
        raise Malformed("A name needs a letter or a digit.")
    return " ".join(name.split())


def matches(word: str, things: Iterable[T], name: Callable[[T], str] = str) -> list[T]:
    """Those with this whole name, else with this start, else with a word that starts so.

    Last, the same without a name's commas and brackets, which nobody types in a hurry.
    """
    things = list(things)
    found = _matches(word, things, name)
    if found or not _MARKS.search("".join(map(name, things))):
        return found
    marked = [thing for thing in things if _MARKS.search(name(thing))]
    return _matches(word, marked, lambda thing: _MARKS.sub("", name(thing)))


def _matches(word: str, things: Iterable[T], name: Callable[[T], str]) -> list[T]:
    wanted = fold(word)
    if not wanted:
        return []
    named = [(thing, folded) for thing in things if wanted in (folded := fold(name(thing)))]
    return (
        [thing for thing, folded in named if folded == wanted]
        or [thing for thing, folded in named if folded.startswith(wanted)]
        or [thing for thing, _ in named if _starts_word(wanted, name(thing))]
    )


def _starts_word(wanted: str, name: str) -> bool:
    return any(fold(name[gap.end() :]).startswith(wanted) for gap in _GAPS.finditer(name))


def pick(
    word: str, things: Iterable[T], what: str, name: Callable[[T], str] = str, otherwise: str = ""
) -> T:
    """The one thing that the word means; refuses with the candidates or the nearest match."""
    things = list(things)
    found = matches(word, things, name)
    if len(found) == 1:
        return found[0]
    if found:
        raise Ambiguous(f"`{word}` could be {listed([name(thing) for thing in found], 'or')}.")
    raise Unknown(
        f"No {what} is called `{word[:60]}`.{suggest(word, map(name, things)) or otherwise}"
    )


def nearest(word: str, names: Iterable[str], cutoff: float = 0.55) -> str:
    """The name that is spelled most like the word, or "" if none has this share of it right."""
    from rapidfuzz.distance import OSA

    # Not `process.extractOne`: it drops the GIL and takes it straight back, which starves the
    # screen while a worker thread calls it in a loop.
    typed = fold(word[: limits.NAME])
    shares = {name: OSA.normalized_similarity(typed, fold(name)) for name in names}
    best = max(shares, key=shares.__getitem__, default="")
    return best if shares.get(best, 0) >= cutoff else ""


def misspelled(word: str, names: Iterable[str]) -> str:
    """The name that the word is very likely a slip for, or "" if it may well be another word."""
    typed = fold(word)
    alike = [name for name in names if fold(name)[:1] == typed[:1]]
    alike = [name for name in alike if not fold(name).startswith(typed)]
    # Letters that were only dropped, as in `stund`, count for less than wrong ones.
    longer = [name for name in alike if Counter(typed) <= Counter(fold(name))]
    return nearest(word, alike, 0.75) or nearest(word, longer, 0.7)


def suggest(word: str, names: Iterable[str], cutoff: float = 0.55) -> str:
    """A sentence that offers the nearest name, or a short list in full; it may be empty."""
    known = {fold(name): name for name in names}
    wanted = fold(word)
    holding = [name for key, name in known.items() if len(wanted) > 3 and wanted in key]
    begun = [name for key, name in known.items() if wanted and key.startswith(wanted)]
    for near in (*holding[:1], nearest(word, known.values(), cutoff), *begun[:1]):
        if near:
            return f" Did you mean {near}?"
    return f" Try {listed(list(known.values()), 'or')}." if 0 < len(known) <= 6 else ""


def listed(words: Sequence[str], last: str = "and", most: int = 8) -> str:
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def plural(name: str) -> str:
    if re.search("(?:[sxz]|[cs]h)$", name):
        return f"{name}es"
    return re.sub("(?<=[^aeiou])y$", "ie", re.sub("lf$", "lve", name)) + "s"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def read_number(text: str, what: str, low: int = 0, high: int = limits.NUMBER) -> int:
    found = re.fullmatch(r"([-+]?)\s*([0-9]+)", plain_minus(text.strip()))
    if not found:
        raise Malformed(f"{what} must be a whole number, not `{text[:40]}`.")
    number = parse_digits(found[2]) * (-1 if found[1] == "-" else 1)
    if number < low:
        raise Malformed(f"{what} must be {low:,} or more, not {number}.")
    if number > high:
        raise OverLimit(f"{what} is over the limit of {high:,}.")
    return number


def read_flag(text: str, what: str) -> bool:
    word = fold(text)
    if word not in ("yes", "y", "true", "on", "1", "no", "n", "false", "off", "0"):
        raise Malformed(f"{what} must be yes or no, not `{text[:40]}`.")
    return word in ("yes", "y", "true", "on", "1")


def read_list(text: str) -> tuple[str, ...]:
    """Items between commas; `none` is the empty list."""
    items = tuple(item for part in text.split(",") if (item := part.strip()))
    return () if [fold(item) for item in items] == ["none"] else items
