"""Whom the line in the prompt is about, so that their row and sheet can be shown."""

import re

from vaelora_tracker.commands.parsing import read_head
from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.text import fold, matches
from vaelora_tracker.session.session import Session

_FIRST_WORD = re.compile(r'"([^"]*)|([^\s,]+)')


def named_in(session: Session, line: str) -> Id | None:
    if not line:
        return None
    head = read_head(session.verbs, line)
    words = [head.actor]
    if head.verb and any(arg.shown == "WHO" for arg in head.verb.args[:1]):
        words[:0] = ["".join(groups) for groups in _FIRST_WORD.findall(line, head.end)[:1]]
    for word in filter(None, words):
        wanted = fold(word)
        found = [who for who in session.fight if who.tag == wanted]
        if len(found := found or matches(word, session.fight, lambda who: who.name)) == 1:
            who: Id = found[0].id
            return who
    return None
