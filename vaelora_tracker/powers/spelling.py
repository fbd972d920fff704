"""Spelling out a step's shortened names, so that a growing library cannot change its meaning."""

import re
from collections.abc import Iterator

from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.text import fold, matches
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.parsing import Command
from vaelora_tracker.language.tokens import quote, tokenize, unquote
from vaelora_tracker.powers.rehearsal import Rehearsal

_LETTERS = re.compile(r"[^\W\d]{2}")


def lengthened(
    rehearsal: Rehearsal, command: Command, frame: Frame, line: str, outcome: object
) -> str:
    """Put in a whole name of the library wherever the step's `outcome` stays the same."""
    if any(arg.form == "text" for arg in command.verb.args):
        return line
    for longer in _longer_lines(rehearsal.library, line):
        try:
            if rehearsal.outcome(frame, longer) == outcome:
                return lengthened(rehearsal, command, frame, longer, outcome)
        except Refusal:
            continue
    return line


def _longer_lines(library: Library, line: str) -> Iterator[str]:
    tokens = tokenize(line)[1:]
    kinds = {entry.name: kind for kind, entry in library}
    for place, token in enumerate(tokens):
        start = token.end - len(token.setting[1]) if token.setting else token.start
        for last in reversed(tokens[place : place + (1 if token.setting else 3)]):
            typed = line[start : last.end]
            if '"' in typed or not _LETTERS.match(typed):
                continue
            longer = [name for name in matches(unquote(typed), kinds) if fold(name) != fold(typed)]
            for name in longer[:8]:
                shown = name.lower() if kinds[name] in ("condition", "damage_type") else name
                yield f"{line[:start]}{quote(shown)}{line[last.end :]}"
