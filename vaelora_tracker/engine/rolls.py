"""Settling one roll, from what was typed or with the app's dice, and wording it for the log."""

import re
from collections.abc import Mapping, Sequence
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

_WORD = re.compile(r"(?<![^\s,\]0-9])[^\W\d]{2,}[\w-]*(?:=[0-9])?")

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
        value = self.score.value
        for score in self.extra.values():
            value += score.value
        return value


def split_words(text: str) -> tuple[str, list[str]]:
    """A typed result without the words that follow it, and those words."""
    return _WORD.sub("", text).strip(), _WORD.findall(text)


def settle(request: Roll, given: Given, dice: Random) -> Settled:
    """Read what was typed for a roll, and throw whatever dice that leaves."""
    number, words = given.text, _NO_WORDS
    if request.words and any(map(str.isdigit, number)):
        number, found = split_words(number)
        words = frozenset(_outcome(word, request) for word in found)
    is_total, warning = number[:1] in ("t", "T"), ""
    within = [one for one in request.joined if number and not given.extra.get(one[0])]
    if number:
        score, warning = read_result(number, _with(request.expr, within), known=request.known)
        score = score._replace(rerolled=given.rerolled) if given.rerolled else score
    else:
        score = throw(request.expr, dice)
    if not (request.joined or request.extra):
        return Settled(score, {}, words, is_total, warning if given.typed else "")
    apart = [one for one in request.joined if one not in within]
    extra = {
        name: throw(expr, dice) if text in ("", "-") else read_result(text, expr)[0]
        for name, expr in (apart if is_total else (*apart, *request.extra))
        for text in [given.extra.get(name, "")]
    }
    return Settled(score, extra, words, is_total, warning if given.typed else "")


def _outcome(word: str, request: Roll) -> str:
    """A word that follows a result, such as `brutal` or `powerful=6`, spelled in full."""
    name, sign, face = word.partition("=")
    return pick(name, request.words, "outcome") + sign + face


def _with(expr: Expr, added: Sequence[tuple[str, Expr]]) -> Expr:
    groups = [group for _, dice in added for group in dice.groups]
    return Expr((*expr.groups, *groups), expr.modifier) if groups else expr


def as_given(request: Roll, given: Given, settled: Settled) -> Given:
    """All that the roll showed, in the form in which it could be given again."""
    extra = {name: "" for name, _ in request.joined}
    extra |= {
        name: faces_text(score) or given.extra.get(name, "")
        for name, score in settled.extra.items()
    }
    text = given.text or faces_text(settled.score)
    return Given(text, given.typed, settled.score.rerolled, extra)


def faces_text(score: Score) -> str:
    return write_faces(score.faces) if score.faces else ""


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
        {name: one.value for name, one in settled.extra.items()} if settled.extra else {},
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
        notes.append("not on the sheet, so the default pool")
    if score.rerolled:
        notes.append(f"a {score.rerolled} was rolled again")
    if unasked:
        notes.append("not asked for: it cannot change anything")
    return Thrown(
        who=name_of(request.who),
        kind=request.kind,
        dice=expr.size if expr.is_pool else max(_with(expr, request.joined).size, score.expected),
        faces=score.faces,
        counted=score.counted,
        marks=expr.groups[0].marks[: len(score.counted)] if expr.groups else (),
        successes=settled.value if expr.is_pool else None,
        total=None if expr.is_pool else settled.value,
        working="; ".join(filter(None, notes)),
        cause=request.cause,
        tested=tuple(request.tested),
    )
