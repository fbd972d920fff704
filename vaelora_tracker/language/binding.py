"""Sorts a command's words among its verb's arguments, and reads them against a fight."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct, field

from vaelora_tracker.dice.notation import continues_dice
from vaelora_tracker.engine.text import fold, matches, pick, suggest
from vaelora_tracker.errors import Ambiguous, Malformed, Refusal
from vaelora_tracker.language.action import Action, read_action
from vaelora_tracker.language.args import flag, people
from vaelora_tracker.language.names import is_exactly, leading_name, quote_names
from vaelora_tracker.language.roles import ROLES, Several
from vaelora_tracker.language.tokens import Token, quote, tokenize, unquote
from vaelora_tracker.language.verb import Arg, Scope, Suggestion, Verb

SECRET = flag("secret")
_LABEL = re.compile(r"\[([^\W\d][^\[\]]*)\]")
"""A type as other tools write it: `2d6[fire]`."""
_JOINED_UNIT = re.compile(r"(?<=[0-9])(?=(?:hp|dmg)(?!\S))", re.IGNORECASE)


class Command(NamedTuple):
    """An action whose verb has been found, with all else that its line says."""

    verb: Verb
    actor: str
    secret: bool
    text: str
    """The line without its results."""
    rest: str
    """The arguments, as typed."""
    results: tuple[str, ...]
    using: tuple[str, ...] = ()
    """The offers that it takes ahead of time."""

    @property
    def action(self) -> Action:
        """What is done, with the verb's whole name."""
        return read_action(f"{'secret ' if self.secret else ''}{self.verb.name} {self.rest}")


class LeftOver(Malformed):
    """No argument takes a word."""

    def __init__(self, word: str) -> None:
        super().__init__(f"`{word[:60]}` is left over.")
        self.word = word


class Arguments(Struct):
    """Which words went to which argument. It does not change once they are sorted."""

    verb: Verb
    places: list[Arg]
    """The positional arguments that are still open."""
    raw: dict[str, str] = field(default_factory=dict)
    sheet: dict[str, str] = field(default_factory=dict)
    open: Arg | None = None
    """The argument that the next word may continue."""
    doubtful: list[str] = field(default_factory=list)
    """The verb's own words that stand where a combatant's name could."""

    @property
    def wants_place(self) -> bool:
        return any(not arg.optional for arg in self.places)


def bind(command: Command, scope: Scope) -> dict[str, Any]:
    """Returns the keyword arguments for the verb's function. Also tells the table of `secret`.

    A name that is typed with its spaces gives the line other readings, which are tried in turn.
    """
    table, whole = scope.table, _with_whole_name(command, scope)
    logged, warned = len(table.events), len(table.warnings)

    def attempt(rest: str) -> dict[str, Any] | Refusal:
        try:
            return _bind(command, rest, scope)
        except Refusal as refusal:
            del table.events[logged:], table.warnings[warned:]
            return refusal

    if whole and isinstance(values := attempt(whole), dict):
        return values
    if isinstance(as_typed := attempt(command.rest), dict):
        return as_typed
    quoted = quote_names(scope.fight, command.rest)
    if quoted != command.rest and isinstance(values := attempt(quoted), dict):
        return values
    raise as_typed


@lru_cache(maxsize=1024)
def _takes_words_after_who(verb: Verb) -> Arg | None:
    places = [arg for arg in verb.args if arg.is_positional]
    is_so = len(places) > 1 and places[0].is_who and places[1].form in ("phrase", "words", "text")
    return places[1] if is_so else None


def _with_whole_name(command: Command, scope: Scope) -> str:
    """`status red dragon prone`, where the next argument would take in the rest of the name."""
    following = _takes_words_after_who(command.verb)
    start, _, more = command.rest.partition(" ")
    if not (following and more) or (scope.table.chain.frames and start in ROLES):
        return ""
    name = leading_name(scope.fight, command.rest)
    first, _, others = name.partition(" ")
    if not others:
        return ""
    after = command.rest[len(name) :]
    if following.shown == "TEXT" and others.isdigit() and is_exactly(scope.fight, first):
        verb = command.verb.name
        raise Ambiguous(
            f'That has two readings. Type `{verb} "{name}"{after[:40]}` or '
            f'`{verb} {first} "{others}{after[:40]}"`.'
        )
    return f'"{name}"{after}'


def _bind(command: Command, rest: str, scope: Scope) -> dict[str, Any]:
    verb = command.verb
    found = arguments_in(scope, verb, rest)
    for arg in found.places:
        if not arg.optional:
            raise Malformed(f"{arg.shown} is missing. Usage: {verb.usage}")
    scope.table.secret = command.secret or SECRET.name in found.raw
    values: dict[str, Any] = {}
    for arg in verb.args:
        if arg.form == "sheet":
            values[arg.name] = dict(found.sheet)
        elif arg.name in found.raw:
            values[arg.name] = value = arg.read(scope, found.raw[arg.name])
            goes_through = verb.test or scope.table.chain.frames
            if isinstance(value, Several) and not (goes_through and arg is verb.args[0]):
                if len(value) > 1 or not goes_through:
                    raise Ambiguous(f"`{found.raw[arg.name]}` is a list; name one combatant here.")
                values[arg.name] = value[0]
    return values


def arguments_in(scope: Scope, verb: Verb, text: str, *, partial: bool = False) -> Arguments:
    """Sorts the words in a fight, where someone may be named as one of the verb's words is."""
    try:
        found = sort_words(verb, text, partial)
        if names := tuple(word for word in found.doubtful if is_exactly(scope.fight, word)):
            return sort_words(verb, text, partial, names)
    except LeftOver as error:
        for arg in verb.args:
            if arg.form == "key" and matches(error.word, _texts(arg.options(scope))):
                raise Malformed(f"{error} Try `{arg.key}={quote(error.word)}`.") from None
        words = [one for arg in verb.args if arg.is_word for one in _texts(arg.options(scope))]
        near = suggest(error.word, words) if words else ""
        raise Malformed(f"{error}{near or f' Usage: {verb.usage}'}") from None
    return found


def _texts(options: Iterable[Suggestion | str]) -> list[str]:
    return [one if isinstance(one, str) else one.text for one in options]


@lru_cache(maxsize=8192)
def sort_words(
    verb: Verb, text: str, partial: bool = False, names: tuple[str, ...] = ()
) -> Arguments:
    """Gives each word to an argument. `names` are those known to be combatants' names."""
    found = Arguments(verb, [arg for arg in verb.args if arg.is_positional])
    is_free = any(arg.form == "text" for arg in verb.args)
    if any(arg.form == "dice" for arg in verb.args):
        who, gap, amount = text.partition(" ")
        text = who + gap + _JOINED_UNIT.sub(" ", _LABEL.sub(r" \1 ", amount))
    for token in tokenize(text, partial=partial or is_free):
        if found.places and found.places[0].form == "text":
            found.open = found.places.pop(0)
            found.raw[found.open.name] = text[token.start :].strip()
            break
        _take(found, token, names)
    return found


def _take(found: Arguments, token: Token, names: Collection[str]) -> None:
    verb, raw, last = found.verb, token.raw, found.open
    found.open = None
    if raw.lower() == "for" and found.places and found.places[0].form == "dice":
        return
    if last and last.form == "dice" and continues_dice(found.raw[last.name], raw):
        found.raw[last.name] += raw
        found.open = last
    elif (setting := token.setting) and takes_keys(verb):
        _take_setting(found, *setting)
    elif arg := _floating(found, raw, names):
        if arg.form != "modifier" and found.raw.get(arg.name, "").lower() == raw.lower():
            return
        if arg.name in found.raw and arg.form != "modifier":
            raise Malformed(f"`{found.raw[arg.name]}` and `{raw}` cannot go together.")
        found.raw[arg.name] = f"{found.raw.get(arg.name, '')} {raw}".strip()
    elif last and last.form == "phrase" and not any(arg.fits(raw) for arg in found.places[:1]):
        found.raw[last.name] += f" {raw}"
        found.open = last
    elif rest := last if last and last.form == "words" else _resumed(found, raw):
        found.raw[rest.name] += f" {raw}"
        found.open = rest
    else:
        while found.places and found.places[0].optional and not found.places[0].fits(raw):
            found.places.pop(0)
        if not found.places:
            raise LeftOver(raw)
        found.open = found.places.pop(0)
        found.raw[found.open.name] = raw


def _resumed(found: Arguments, raw: str) -> Arg | None:
    begun = (arg for arg in found.verb.args if arg.resumes and arg.name in found.raw)
    return next((arg for arg in begun if re.fullmatch(arg.resumes, raw, re.IGNORECASE)), None)


def takes_keys(verb: Verb) -> bool:
    return any(arg.form in ("key", "sheet") for arg in verb.args)


def _take_setting(found: Arguments, key: str, raw: str) -> None:
    keyed = [arg for arg in found.verb.args if arg.key]
    has_sheet = any(arg.form == "sheet" for arg in found.verb.args)
    if has_sheet and not matches(key, keyed, lambda arg: arg.key):
        if fold(key) in map(fold, found.sheet):
            raise Malformed(f"`{key}` is given twice.")
        found.sheet[key] = unquote(raw)
        return
    arg = pick(key, keyed, "key", lambda arg: arg.key)
    if arg.name in found.raw:
        raise Malformed(f"`{arg.key}` is given twice.")
    if not unquote(raw).strip():
        raise Malformed(f"`{arg.key}=` needs a value: {arg.shown}.")
    found.raw[arg.name] = raw


def _floating(found: Arguments, raw: str, names: Collection[str]) -> Arg | None:
    """Returns the word or modifier that this is, unless a positional argument claims it."""
    if found.wants_place:
        return None
    for arg in found.verb.args if found.verb.app else (*found.verb.args, SECRET):
        if arg.is_word and arg.fits(raw):
            if found.places and found.places[0].options is people:
                if raw in names:
                    return None
                found.doubtful.append(raw)
            return arg
    return None
