"""Sorting a command's words among the arguments of its verb."""

import re

from msgspec import Struct, field

from vaelora_tracker.dice.notation import continues_dice
from vaelora_tracker.engine.text import fold, matches, pick, suggest
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language.args import flag, people
from vaelora_tracker.language.names import is_exactly
from vaelora_tracker.language.tokens import Token, tokenize, unquote
from vaelora_tracker.language.verb import Arg, Scope, Verb

SECRET = flag("secret")
_LABEL = re.compile(r"\[([^\W\d][^\[\]]*)\]")
"""A type as other tools write it: `2d6[fire]`."""
_JOINED_UNIT = re.compile(r"(?<=[0-9])(?=(?:hp|dmg)(?!\S))", re.IGNORECASE)


class Assignment(Struct):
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
    if any(arg.form == "dice" for arg in verb.args):
        who, gap, amount = text.partition(" ")
        text = who + gap + _JOINED_UNIT.sub(" ", _LABEL.sub(r" \1 ", amount))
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
    if raw.lower() == "for" and found.places and found.places[0].form == "dice":
        return
    if last and last.form == "dice" and continues_dice(found.raw[last.name], raw):
        found.raw[last.name] += raw
        found.open = last
    elif (setting := token.setting) and takes_keys(verb):
        _take_setting(found, *setting)
    elif arg := _floating(found, raw, scope):
        if arg.form != "modifier" and found.raw.get(arg.name, "").lower() == raw.lower():
            # Format 1 recorded a defence once for each target.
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
            words = [str(o) for arg in verb.args if arg.is_word for o in arg.options(scope)]
            near = suggest(raw, words) if words else ""
            raise Malformed(f"`{raw[:60]}` is left over.{near or f' Usage: {verb.usage}'}")
        found.open = found.places.pop(0)
        found.raw[found.open.name] = raw


def _resumed(found: Assignment, raw: str) -> Arg | None:
    begun = (arg for arg in found.verb.args if arg.resumes and arg.name in found.raw)
    return next((arg for arg in begun if re.fullmatch(arg.resumes, raw, re.IGNORECASE)), None)


def takes_keys(verb: Verb) -> bool:
    return any(arg.form in ("key", "sheet") for arg in verb.args)


def _take_setting(found: Assignment, key: str, raw: str) -> None:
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


def _floating(found: Assignment, raw: str, scope: Scope) -> Arg | None:
    """The word or modifier that this is, unless a positional argument has the better claim."""
    if found.wants_place:
        return None
    for arg in found.verb.args if found.verb.app else (*found.verb.args, SECRET):
        if arg.is_word and arg.fits(raw):
            is_name = found.places and found.places[0].options is people
            return None if is_name and is_exactly(scope.fight, raw) else arg
    return None
