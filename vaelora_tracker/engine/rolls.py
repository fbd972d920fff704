"""Settling one roll, from what was typed or with the app's dice, and wording it for the log."""

import re
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.rolling import Score, throw
from vaelora_tracker.dice.typed import read_result, write_faces
from vaelora_tracker.engine.events import Thrown
from vaelora_tracker.engine.log import name_of
from vaelora_tracker.engine.requests import Roll, Rolled
from vaelora_tracker.engine.sources import Given
from vaelora_tracker.engine.text import pick, signed

_WORD = re.compile(r"(?<![^\s,\]0-9])[^\W\d]{2,}[\w-]*")

_NO_WORDS = frozenset[str]()


class Settled(NamedTuple):
    score: Score
    """Of the roll's own dice, or of a typed total."""
    extra: Mapping[str, Score]
    """The dice from each status. A typed total holds them already."""
    words: frozenset[str] = _NO_WORDS
    is_total: bool = False
    warning: str = ""

    @property
    def value(self) -> int:
        return self.score.value + sum([score.value for score in self.extra.values()])


def split_words(text: str) -> tuple[str, list[str]]:
    """A typed result without the words that follow it, and those words."""
    return _WORD.sub("", text).strip(), _WORD.findall(text)


def read(request: Roll, given: Given) -> Settled:
    number = given.text
    words: frozenset[str] = frozenset()
    if request.words and any(map(str.isdigit, number)):
        number, found = split_words(number)
        words = frozenset(pick(word, request.words, "outcome") for word in found)
    score, warning = read_result(number, request.expr, known=request.known)
    if given.rerolled:
        score = score._replace(rerolled=given.rerolled)
    return Settled(score, {}, words, number.lower().startswith("t"), warning * given.typed)


def throw_extra(request: Roll, given: Given, dice: Random) -> dict[str, Score]:
    return {
        name: read_result(given.extra[name], expr)[0] if name in given.extra else throw(expr, dice)
        for name, expr in request.extra
    }


def faces_text(score: Score) -> str:
    return write_faces(score.faces) if score.faces else ""


def by_app(expr: Expr, dice: Random, place: int) -> Rolled:
    if sides := expr.lone_die:
        face = int(dice.random() * sides) + 1
        return Rolled(face + expr.modifier, face, (face,), False, _NO_WORDS, place)
    value, faces, _, _, rerolled = throw(expr.checked(), dice)
    natural = value - expr.modifier
    return Rolled(value, natural, faces, False, _NO_WORDS, place, rerolled > 0)


def for_rules(request: Roll, settled: Settled, *, typed: bool, place: int, asked: bool) -> Rolled:
    score = settled.score
    natural = score.value - request.expr.modifier
    if settled.is_total and request.extra:
        natural = _plainest_natural(request, natural)
    return Rolled(
        settled.value,
        natural,
        score.faces,
        typed,
        settled.words,
        place,
        bool(score.rerolled),
        settled.is_total,
        asked,
        {name: one.value for name, one in settled.extra.items()},
    )


def _plainest_natural(request: Roll, shown: int) -> int:
    """A total does not say which dice showed what, so it is no natural 1 or 20 unless it must."""
    least = sum([expr.span[0] + expr.modifier for _, expr in request.extra])
    most = sum([expr.span[1] + expr.modifier for _, expr in request.extra])
    return min(max(sum(request.expr.span) // 2, shown - most), shown - least)


def for_log(request: Roll, settled: Settled, *, typed: bool, unasked: bool) -> Thrown:
    expr, score = request.expr, settled.score
    notes = [request.working({name: signed(one.value) for name, one in settled.extra.items()})]
    if not request.known and not typed:
        notes.append("no sheet, so the default pool")
    if score.rerolled:
        notes.append(f"a {score.rerolled} was rolled again")
    if unasked:
        notes.append("not asked for: it cannot change anything")
    return Thrown(
        who=name_of(request.who),
        kind=request.kind,
        dice=expr.size if expr.is_pool else max(expr.size, score.expected),
        faces=score.faces,
        counted=score.counted,
        marks=expr.groups[0].marks[: len(score.counted)] if expr.groups else (),
        successes=settled.value if expr.is_pool else None,
        total=None if expr.is_pool else settled.value,
        working="; ".join(filter(None, notes)),
        cause=request.cause,
        tested=tuple(request.tested),
    )
