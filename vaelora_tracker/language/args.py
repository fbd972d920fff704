"""Provides the kinds of argument that verbs are declared with."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr, plain_minus, reads_as_dice, refuse_tags
from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.roster import LISTS
from vaelora_tracker.engine.text import fold, pick, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language import roles
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.language.verb import Arg, Options, Scope, Suggestion

_SIGNED = re.compile(r"[-+][0-9]+")


def is_signed(text: str) -> bool:
    return bool(_SIGNED.fullmatch(plain_minus(text)))


def is_number(text: str) -> bool:
    return (text.isascii() and text.isdigit()) or is_signed(text)


def optional(arg: Arg) -> Arg:
    return replace(arg, optional=True)


def key(word: str, arg: Arg) -> Arg:
    """Returns the argument as an optional `word=…`."""
    return replace(arg, form="key", key=word, shown=f"{word}={arg.shown}", optional=True)


def people(scope: Scope) -> Iterator[Suggestion]:
    """Yields everyone: those who stand first, and of those the actor's nearest opponents."""
    ruleset = scope.table.ruleset
    if scope.table.chain.frames:
        yield from map(Suggestion, ("target", "self", "enemies", "allies", "ally"))
        yield from map(Suggestion, ("another", "engaged", "around"))
    fight, actor = scope.fight, scope.table.actor or scope.fight.active
    everyone = list(fight)
    if actor in fight and (fight[actor or 0].engaged or places.has_zones(fight)):
        acting = fight[actor or 0]
        everyone = places.nearest_first(ruleset, fight, acting, everyone)
        everyone.sort(key=lambda who: who.in_party == acting.in_party)
    for one in sorted(everyone, key=lambda c: bool(c.out) or ruleset.is_down(c)):
        yield Suggestion(one.tag, one.name)


def anyone(scope: Scope) -> list[Suggestion | str]:
    """Returns everyone, and then each list of them."""
    near = ("enemies", "allies", "engaged") if scope.fight.active is not None else ()
    return [*people(scope), *LISTS, *near, *(f"@{zone}" for zone in places.zones(scope.fight))]


def who(name: str = "who") -> Arg:
    """Reads one combatant's id."""

    def read(scope: Scope, raw: str) -> Id | roles.Several:
        found = roles.find(scope, raw)
        return found[0] if len(found) == 1 and fold(raw) not in LISTS else roles.Several(found)

    return Arg(name=name, shown="WHO", form="place", read=read, options=people, is_who=True)


def whos(name: str = "who", *, absent: bool = False) -> Arg:
    """Reads a tuple of ids."""
    return Arg(
        name=name,
        shown="WHO",
        form="place",
        read=lambda scope, raw: roles.find(scope, raw, absent=absent),
        options=anyone,
        is_who=True,
    )


def targets() -> Arg:
    """Reads a tuple of ids, whom a later `.` then means."""

    def read(scope: Scope, raw: str) -> tuple[Id, ...]:
        found = roles.find(scope, raw)
        if not scope.table.chain.frames:
            scope.table.chain.targeted = list(found)
        return found

    return replace(whos(), read=read)


def number(name: str, shown: str = "N", low: int = 0, high: int = limits.NUMBER) -> Arg:
    def read(scope: Scope, raw: str) -> int:
        return read_number(unquote(raw), name.replace("_", " ").capitalize(), low, high)

    return Arg(name=name, shown=shown, form="place", read=read, fits=is_number)


def amount(name: str = "amount") -> Arg:
    """Reads an `Expr`: a number of 0 or more, or dice."""

    def read(scope: Scope, raw: str) -> Expr:
        refuse_tags(raw, lambda word: any(who.tag == word for who in scope.fight))
        expr = parse_expr(unquote(raw))
        if not expr.groups and expr.modifier < 0:
            raise Malformed(f"The amount must be 0 or more, not {expr.modifier}.")
        return expr

    return Arg(name=name, shown="AMOUNT", form="dice", read=read, fits=reads_as_dice)


def one_of(name: str, *words: str) -> Arg:
    """Reads one of these words, or its start, by position."""
    return Arg(
        name=name,
        shown="|".join(words),
        form="place",
        read=lambda scope, raw: pick(unquote(raw), words, "choice"),
        options=lambda scope: words,
    )


def word(name: str, *words: str, shown: str = "") -> Arg:
    """Reads one of these words, whole, anywhere in the line."""
    folded = {fold(one): one for one in reversed(words)}
    return Arg(
        name=name,
        shown=shown or "|".join(words),
        form="word",
        read=lambda scope, raw: folded[fold(raw)],
        optional=True,
        fits=lambda text: fold(text) in folded,
        options=lambda scope: words,
    )


def flag(name: str, spelled: str = "") -> Arg:
    """Reads as true if the word is anywhere in the line."""
    return replace(word(name, spelled or name), read=lambda scope, raw: True)


def difficulty(name: str, prefix: str, *others: str) -> Arg:
    """Reads a number after letters, such as `dr3`, anywhere in the line."""
    return Arg(
        name=name,
        shown=f"{prefix}N",
        form="word",
        read=lambda scope, raw: read_number(raw[len(prefix) :], prefix.upper()),
        optional=True,
        fits=lambda text: bool(
            re.fullmatch(f"({'|'.join((prefix, *others))})[0-9]+", text.lower())
        ),
    )


def modifier(name: str = "modifier") -> Arg:
    """Reads the sum of every `+N` and `-N` in the line."""

    def read(scope: Scope, raw: str) -> int:
        return sum(read_number(part, "A modifier", -limits.NUMBER) for part in raw.split())

    return Arg(name=name, shown="±N", form="modifier", read=read, optional=True, fits=is_signed)


def _as_typed(scope: Scope, text: str) -> str:
    return text


def _no_options(scope: Scope) -> Iterable[str]:
    return ()


def value(
    name: str,
    shown: str,
    read: Callable[[Scope, str], Any] = _as_typed,
    options: Options = _no_options,
) -> Arg:
    """Reads one word by position, which `read` gets without its quotes."""
    return Arg(
        name=name,
        shown=shown,
        form="place",
        read=lambda scope, raw: read(scope, unquote(raw)),
        options=options,
    )


def phrase(
    name: str,
    shown: str = "NAME",
    read: Callable[[Scope, str], Any] = _as_typed,
    options: Options = _no_options,
) -> Arg:
    """Reads a name that may run over several words."""
    return replace(value(name, shown, read, options), form="phrase")


def words(
    name: str,
    shown: str,
    read: Callable[[Scope, str], Any],
    options: Options,
    *,
    resumes: str = ".*",
) -> Arg:
    """Reads words in a row, which `read` gets with their quotes.

    After another argument, they go on at a word that matches the pattern `resumes`.
    """
    return Arg(name=name, shown=shown, form="words", read=read, options=options, resumes=resumes)


def text(name: str = "text", shown: str = "TEXT") -> Arg:
    """Reads the rest of the line."""

    def read(scope: Scope, raw: str) -> str:
        is_quoted = raw.count('"') == 2 and raw[0] == raw[-1] == '"'
        return raw[1:-1] if is_quoted else raw

    return Arg(name=name, shown=shown, form="text", read=read)


def sheet(name: str = "sheet") -> Arg:
    """Reads every `key=value`, as a dict."""
    return Arg(name=name, shown="key=value…", form="sheet", read=_as_typed, optional=True)
