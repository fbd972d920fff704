"""Reading the branches before a step, such as `hit by 2:` and `if target prone:`."""

import re
from typing import NamedTuple

from vaelora_tracker.engine.chain import TestKind
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.language.tokens import quote, unquote

SUBJECTS = ("self", "target", "ally", "scene", "foes", "party")

_HEAD = re.compile(r'((?:hit|miss|pass|fail|if)\b(?:"[^"]*"|[^:"=])*):\s*', re.IGNORECASE)
_ASTRAY = re.compile(r'(?:"[^"]*"|[^"])*?\b(hit|miss|pass|fail)(?: by [0-9]+)?:\s', re.IGNORECASE)
_NO_COLON = re.compile(r"(?:hit|miss|fail)(?: by [0-9]+)?(?= )", re.IGNORECASE)
_OUTCOME = re.compile(r"(hit|miss|pass|fail)(?: by ([0-9]+))?")
_QUESTION = re.compile(r'if\s+(not\s+)?(".+")', re.IGNORECASE)
_STATE = re.compile(r"if (not )?(\w+) (?:is |has )?(not )?(.+?)(?: ([0-9]+))?")


class Outcome(NamedTuple):
    word: str
    margin: int = 0

    @property
    def test(self) -> TestKind:
        return "attack" if self.word in ("hit", "miss") else "check"

    @property
    def won(self) -> bool:
        return self.word in ("hit", "pass")

    def __str__(self) -> str:
        return f"{self.word} by {self.margin}" if self.margin else self.word


class State(NamedTuple):
    subject: str
    state: str
    """A status, a word such as `bloodied`, or the name of a counter."""
    negated: bool = False
    least: int | None = None
    """For a counter."""

    def __str__(self) -> str:
        least = "" if self.least is None else f" {self.least}"
        state = quote(self.state) if ":" in self.state else self.state
        return f"if {'not ' * self.negated}{self.subject} {state}{least}"


class Question(NamedTuple):
    text: str
    negated: bool = False

    def __str__(self) -> str:
        return 'if {}"{}"'.format("not " * self.negated, self.text.replace('"', '""'))


Branch = Outcome | State | Question


def read_branches(part: str) -> tuple[tuple[Branch, ...], str]:
    """The branches, and the command that is left."""
    branches = []
    while found := _HEAD.match(part):
        branches.append(_read(found[1].strip()))
        part = part[found.end() :]
        if not part:
            raise Malformed(f"A step is missing after `{found[1][:60]}:`.")
    if found := _NO_COLON.match(part):
        raise Malformed(f"In `{part[:60]}`, the branch needs a colon: `{found[0]}:`.")
    if not part.lower().startswith(("say ", "note")) and (found := _ASTRAY.match(part)):
        raise Malformed(
            f"In `{part[:60]}`, `{found[1]}:` must begin its step, straight after a `;`."
        )
    return tuple(branches), part


def _read(head: str) -> Branch:
    if found := _QUESTION.fullmatch(head):
        return Question(unquote(found[2]), bool(found[1]))
    words = " ".join(head.lower().split())
    if found := _OUTCOME.fullmatch(words):
        return Outcome(found[1], read_number(found[2] or "0", "A margin"))
    if not (found := _STATE.fullmatch(words)):
        raise Malformed(
            f'Cannot read the branch `{head[:60]}:`. Try `hit by 2:`, `if target prone:` or `if "A '
            'question?":`.'
        )
    if found[2] not in SUBJECTS:
        raise Unknown(f"In `{head[:60]}:`, say whom it is about: {', '.join(SUBJECTS)}.")
    least = read_number(found[5], "A count") if found[5] else None
    return State(found[2], unquote(found[4]), bool(found[1]) != bool(found[3]), least)
