"""Parses a line into a command. Parsing changes nothing."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from vaelora_tracker.dice.notation import reads_as_dice
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.text import check_text, matches, suggest
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.language.binding import Command, bind
from vaelora_tracker.language.names import is_exactly
from vaelora_tracker.language.shorthand import Shorthand, read_shorthand
from vaelora_tracker.language.tokens import (
    items,
    split_results,
    straighten,
    unquote,
)
from vaelora_tracker.language.trailing_result import with_trailing_result
from vaelora_tracker.language.verb import Scope, Verb, Verbs

__all__ = ["SHELL_COMMANDS", "Command", "Head", "bind", "is_blank", "parse", "read_head"]

_ACTOR = re.compile(r'\s*((?:"[^"]*"|[^\s:"=#])+)\s*:\s*')
_LONG_ACTOR = re.compile(r'\s*([^:"=#]+):\s*')
_SECRET = re.compile(r"\s*secret\s+(?=\S)", re.IGNORECASE)
_ADD = re.compile(r"\+\s*(?=[^\W\d]|\"|[0-9]+\s)")
_VERB = re.compile(r"\s*(\?|\S+)\s*")
_USING = re.compile(r'"[^"]*"|\s+using=((?:"[^"]*"|,\s*|[^\s"])+)', re.IGNORECASE)
_FOR_LOOK = ("show", "view", "sheet", "stats", "info", "inspect", "see", "display", "examine")
SHELL_COMMANDS = ("demo", "import", "odds", "prep", "serve", "watch")


class Head(NamedTuple):
    """What comes before a line's arguments."""

    actor: str
    secret: bool
    word: str
    verb: Verb | None
    start: int
    """Where the verb begins."""
    end: int
    """Where the arguments begin."""


def is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def read_head(verbs: Verbs, line: str, present: Iterable[Combatant] = ()) -> Head:
    secret = _SECRET.match(line)
    at = secret.end() if secret else 0
    actor = _ACTOR.match(line, at) or _long_actor(verbs, line, at, present)
    if actor:
        at = actor.end()
        if not secret and (secret := _SECRET.match(line, at)):
            at = secret.end()
    at += len(line[at:]) - len(line[at:].lstrip())
    word, verb, end = _read_verb(verbs, line, at)
    return Head(unquote(actor[1].strip()) if actor else "", bool(secret), word, verb, at, end)


def _long_actor(
    verbs: Verbs, line: str, at: int, present: Iterable[Combatant]
) -> re.Match[str] | None:
    """Finds an actor's name with spaces, even one that begins as a command: `Count Dracula:`."""
    found = _LONG_ACTOR.match(line, at)
    if found is None or _read_verb(verbs, line, at)[1] is None:
        return found
    is_name = matches(found[1], present, lambda who: who.name)
    return found if is_name and read_head(verbs, line[found.end() :]).verb else None


def _read_verb(verbs: Verbs, line: str, at: int) -> tuple[str, Verb | None, int]:
    found = _VERB.match(line, at)
    if not found:
        return "", None, len(line)
    if verb := verbs.get(found[1], line[found.end() :]):
        return found[1], verb, found.end()
    if short := _ADD.match(line, found.start(1)):
        return "+", verbs.get("add"), short.end()
    if reads_as_dice(line[at:]):
        return "", verbs.get("roll"), at
    if shorthand := read_shorthand(line[at:]):
        return shorthand.verb, verbs.get(shorthand.verb), at
    return found[1], None, found.end()


def parse(verbs: Verbs, line: str, scope: Scope | None = None) -> Command:
    """Parses a line.

    With a `scope`, the short forms that depend on who is in the fight are read too.
    """
    line = check_text(straighten(line)).strip()
    head = read_head(verbs, line, scope.fight if scope else ())
    verb = head.verb
    if verb is None:
        if not head.word:
            raise Malformed(f"What does {head.actor} do? A command is missing.")
        if head.word.lower() in SHELL_COMMANDS:
            raise Unknown(f"That is a command of the shell: `vaelora {head.word.lower()} --help`.")
        near = _likely_line(head, line[head.end :], scope) if scope else ""
        near = near or suggest(head.word, (verb.name for verb in verbs)) or " `help` lists them."
        raise Unknown(f"No command is called `{head.word[:60]}`.{near}")
    results: tuple[str, ...] = ()
    using: tuple[str, ...] = ()
    if verb.rolls_text or not any(arg.form == "text" for arg in verb.args):
        line, results = split_results(line)
        typed = [found[1] for found in _USING.finditer(line, head.end - 1) if found[1]]
        using = tuple(name for names in typed for name in items(names))
    rest = line[head.end :]
    if using:
        rest = _USING.sub(lambda found: "" if found[1] else found[0], f" {rest}").strip()
    if head.start == head.end and (shorthand := _shorthand(head, rest, scope)):
        verb, rest = verbs.get(shorthand.verb) or verb, shorthand.arguments()
    command = Command(verb, head.actor, head.secret, line, rest, results, using=using)
    return (
        with_trailing_result(command, scope) if scope and verb.result and not results else command
    )


def _likely_line(head: Head, rest: str, scope: Scope) -> str:
    """Suggests a line, for one that begins with a combatant, a power or a word for `look`."""
    word, rest = head.word[:60], rest[:60]
    if is_exactly(scope.fight, word):
        if re.match(r"[-+] ?[0-9]", rest):
            return f" Try `{word}{rest[0]}{rest[1:].lstrip()}`."
        return f" Try `{word}: COMMAND` or `status {word} {rest or 'NAME'}`."
    if len(word) > 3 and any(matches(word, who.all_powers) for who in scope.fight):
        return f" For the power, type `{f'use {word} {rest}'.strip()}`."
    if word.lower() in _FOR_LOOK:
        return f" To see a sheet, type `look {rest or 'WHO'}`."
    return f" To search the library, type `browse cr {rest}`." if word.lower() == "cr" else ""


def _shorthand(head: Head, text: str, scope: Scope | None) -> Shorthand | None:
    """Reads a short form of damage or healing.

    `d6-1` is always a roll; `w2-7` is one only if nobody has that tag.
    """
    found = read_shorthand(text)
    if found is None or scope is None:
        return found if head.word else None
    if any(who.name.casefold() == text.casefold() for who in scope.fight):
        raise Malformed(f"`{text}` is someone's name. A command is missing.")
    is_tag = any(who.tag == found.who.lower().partition(",")[0] for who in scope.fight)
    return found if head.word or is_tag else None
