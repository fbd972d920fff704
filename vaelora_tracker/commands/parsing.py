"""From a line to a verb and its arguments. Parsing changes nothing."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vaelora_tracker.commands.args import flag, people
from vaelora_tracker.commands.names import is_exactly, quote_names
from vaelora_tracker.commands.tokens import Token, split_results, straighten, tokenize, unquote
from vaelora_tracker.commands.verb import Arg, Scope, Verb, Verbs
from vaelora_tracker.core.text import check_text, fold, pick, suggest
from vaelora_tracker.dice.notation import plain_minus, reads_as_dice
from vaelora_tracker.errors import Refusal

_ACTOR = re.compile(r'\s*((?:"[^"]*"|[^\s:"=#])+)\s*:\s*')
_LONG_ACTOR = re.compile(r'\s*([^:"=#]+):\s*')
_SECRET = re.compile(r"\s*secret\s+(?=\S)", re.IGNORECASE)
_ADD = re.compile(r"\+\s*(?=[^\W\d]|\"|[0-9]+\s)")
_VERB = re.compile(r"\s*(\?|\S+)\s*")
SECRET = flag("secret")
SHELL_COMMANDS = ("demo", "export", "import", "odds", "prep", "serve", "watch")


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


class Command(NamedTuple):
    verb: Verb
    actor: str
    secret: bool
    text: str
    """The line without its results."""
    rest: str
    """The arguments, as typed."""
    results: tuple[str, ...]
    assigned: "Assignment | None" = None
    """Its words already sorted out, by a caller who repeats it while no name changes."""


def is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def read_head(verbs: Verbs, line: str) -> Head:
    secret = _SECRET.match(line)
    at = secret.end() if secret else 0
    actor = _ACTOR.match(line, at)
    if not actor and ":" in line and _read_verb(verbs, line, at)[1] is None:
        actor = _LONG_ACTOR.match(line, at)
    if actor:
        at = actor.end()
        if not secret and (secret := _SECRET.match(line, at)):
            at = secret.end()
    at += len(line[at:]) - len(line[at:].lstrip())
    word, verb, end = _read_verb(verbs, line, at)
    return Head(unquote(actor[1].strip()) if actor else "", bool(secret), word, verb, at, end)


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
    return found[1], None, found.end()


def parse(verbs: Verbs, line: str) -> Command:
    line = check_text(straighten(line)).strip()
    head = read_head(verbs, line)
    if head.verb is None:
        if not head.word:
            raise Refusal(f"What does {head.actor} do? A command is missing.")
        if head.word.lower() in SHELL_COMMANDS:
            raise Refusal(f"That is a command of the shell: `vaelora {head.word.lower()} --help`.")
        near = suggest(head.word, (verb.name for verb in verbs)) or " `help` lists them."
        raise Refusal(f"No command is called `{head.word[:60]}`.{near}")
    verb = head.verb
    results: tuple[str, ...] = ()
    if verb.rolls_text or not any(arg.form == "text" for arg in verb.args):
        line, results = split_results(line)
    return Command(verb, head.actor, head.secret, line, line[head.end :], results)


@dataclass
class Assignment:
    """Which words went to which argument."""

    verb: Verb
    places: list[Arg]
    """The positional arguments that are still open."""
    raw: dict[str, str] = field(default_factory=dict)
    sheet: dict[str, str] = field(default_factory=dict)
    open: Arg | None = None
    """The argument that the next word may continue."""

    @property
    def wants_place(self) -> bool:
        return any(not arg.optional for arg in self.places)


def assign(verb: Verb, text: str, scope: Scope, *, partial: bool = False) -> Assignment:
    found = Assignment(verb, [arg for arg in verb.args if arg.is_positional])
    is_free = any(arg.form == "text" for arg in verb.args)
    for token in tokenize(text, partial=partial or is_free):
        if found.places and found.places[0].form == "text":
            found.open = found.places.pop(0)
            found.raw[found.open.name] = text[token.start :].strip()
            break
        _take(found, token, scope)
    return found


def _take(found: Assignment, token: Token, scope: Scope) -> None:
    verb, raw, last = found.verb, token.raw, found.open
    found.open = None
    if last and last.form == "dice" and _continues_dice(found.raw[last.name], raw):
        found.raw[last.name] += raw
        found.open = last
    elif (setting := token.setting) and takes_keys(verb):
        _take_setting(found, *setting)
    elif arg := _floating(found, raw, scope):
        if arg.name in found.raw and arg.form != "modifier":
            raise Refusal(f"`{found.raw[arg.name]}` and `{raw}` cannot go together.")
        found.raw[arg.name] = f"{found.raw.get(arg.name, '')} {raw}".strip()
    elif last and last.form == "phrase" and not any(arg.fits(raw) for arg in found.places[:1]):
        found.raw[last.name] += f" {raw}"
        found.open = last
    elif rest := next((a for a in verb.args if a.form == "words" and a.name in found.raw), None):
        found.raw[rest.name] += f" {raw}"
    else:
        while found.places and found.places[0].optional and not found.places[0].fits(raw):
            found.places.pop(0)
        if not found.places:
            words = [str(o) for arg in verb.args if arg.is_word for o in arg.options(scope)]
            near = suggest(raw, words) if words else ""
            raise Refusal(f"`{raw[:60]}` is left over.{near or f' Usage: {verb.usage}'}")
        found.open = found.places.pop(0)
        found.raw[found.open.name] = raw


def _continues_dice(before: str, after: str) -> bool:
    return plain_minus(before)[-1] in "+-" or plain_minus(after)[0] in "+-"


def takes_keys(verb: Verb) -> bool:
    return any(arg.form in ("key", "sheet") for arg in verb.args)


def _take_setting(found: Assignment, key: str, raw: str) -> None:
    if any(arg.form == "sheet" for arg in found.verb.args):
        if fold(key) in map(fold, found.sheet):
            raise Refusal(f"`{key}` is given twice.")
        found.sheet[key] = unquote(raw)
        return
    arg = pick(key, [arg for arg in found.verb.args if arg.key], "key", lambda arg: arg.key)
    if arg.name in found.raw:
        raise Refusal(f"`{arg.key}` is given twice.")
    if not unquote(raw).strip():
        raise Refusal(f"`{arg.key}=` needs a value: {arg.shown}.")
    found.raw[arg.name] = raw


def _floating(found: Assignment, raw: str, scope: Scope) -> Arg | None:
    """The word or modifier that this is, unless a positional argument has the better claim."""
    if found.wants_place:
        return None
    for arg in found.verb.args if found.verb.app else (*found.verb.args, SECRET):
        if arg.is_word and arg.fits(raw):
            is_name = found.places and found.places[0].options is people
            return None if is_name and is_exactly(scope.fight, raw) else arg
    return None


def bind(command: Command, scope: Scope) -> dict[str, Any]:
    """The keyword arguments for the verb's function. Also tells the table of `secret`."""
    try:
        return _bind(command, scope)
    except Refusal as refusal:
        rest = quote_names(scope.fight, command.rest)
        with suppress(Refusal):
            if rest != command.rest:
                return _bind(command._replace(rest=rest, assigned=None), scope)
        raise refusal


def _bind(command: Command, scope: Scope) -> dict[str, Any]:
    verb = command.verb
    found = command.assigned or assign(verb, command.rest, scope)
    for arg in found.places:
        if not arg.optional:
            raise Refusal(f"{arg.shown} is missing. Usage: {verb.usage}")
    scope.table.secret = command.secret or SECRET.name in found.raw
    values: dict[str, Any] = {}
    for arg in verb.args:
        if arg.form == "sheet":
            values[arg.name] = found.sheet
        elif arg.name in found.raw:
            values[arg.name] = arg.read(scope, found.raw[arg.name])
    return values
