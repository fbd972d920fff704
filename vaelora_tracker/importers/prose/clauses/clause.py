"""Declares clauses: the words that each matches, and what it does to a draft."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from vaelora_tracker.importers.prose.draft import Draft, NotRead

Found = re.Match[str]
Read = Callable[[Draft, Found], None]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # Not at import: most starts read no stat block, and these are many.
    return re.compile(rf"(?:{pattern})(?![\w'])")


class Clause(NamedTuple):
    pattern: str
    read: Read

    def match(self, text: str, at: int) -> Found | None:
        return _compiled(self.pattern).match(text, at)


class Clauses(list[Clause]):
    """A list of clauses in the order tried. As a decorator, it adds one."""

    def __call__(self, *patterns: str) -> Callable[[Read], Read]:
        def declare(read: Read) -> Read:
            self.extend(Clause(pattern, read) for pattern in patterns)
            return read

        return declare


def subject(draft: Draft, found: Found) -> str:
    """Return `self` or `target`. A clause that names neither goes on with the one before."""
    named = found.groupdict().get("who")
    if named == "BEARER" and draft.within is None:
        draft.within = main_status(draft)
        if not draft.is_open or not draft.branches:
            draft.branches = draft.steps[draft.within].branches
    if named in ("SELF", "TARGET", "BEARER"):
        draft.subject = "self" if named == "SELF" else "target"
    return draft.subject


def main_status(draft: Draft) -> int:
    """Return the latest status that hangs on no other: what prose calls "the effect"."""
    for index, step in reversed(list(enumerate(draft.steps))):
        is_own = "with" not in step.keys and not step.what.startswith(("prone", "immune to"))
        if step.verb == "status" and is_own:
            return index
    raise NotRead
