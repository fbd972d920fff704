"""Amounts of damage and healing as people say them: `7 slashing + 6 fire`, `5 hp`."""

import re
from random import Random
from typing import NamedTuple

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import DIE, parse_expr, plain_minus
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, fold, matches, misspelled, suggest
from vaelora_tracker.errors import Ambiguous, Malformed, Refusal
from vaelora_tracker.language import args
from vaelora_tracker.language.names import is_exactly
from vaelora_tracker.language.shorthand import read_shorthand
from vaelora_tracker.language.tokens import quote, unquote
from vaelora_tracker.language.verb import Scope

_UNIT = (
    r"(?:(?:hit ?)?points?|pts?|levels?|hps?|health|damage|dmg|healing"
    r"|injur(?:y|ies)|success(?:es)?)"
)
_UNITS = re.compile(
    rf"(?<!\S)(?:{_UNIT} of\b|(?:damage|dmg)\b|{_UNIT}(?=\s*(?:$|[,+&]|and\b|plus\b)))",
    re.IGNORECASE,
)
_SCALES = ("half", "halved", "double", "doubled", "crit", "critical", "resisted")
_TERM = rf"(?:[({{][^)}}]*[)}}]|[0-9]|{DIE})[^\s,+-]*"
_NEXT_AMOUNT = re.compile(
    rf"(?:(?:[,+&]|\band\b|\bplus\b)\s*)*(?<![^\s,+&])((?:-\s*)?{_TERM}(?:\s*[-+*/x]\s*{_TERM})*)",
    re.IGNORECASE,
)


class Portion(NamedTuple):
    amount: Expr
    type: str = ""


class Types(NamedTuple):
    """What follows a line's first amount: its type, and any further amounts with theirs."""

    first: str = ""
    more: tuple[Portion, ...] = ()

    def portions(self, amount: Expr) -> list[Portion]:
        """A bare number after a type is that portion's modifier, as in `1d8 fire + 3`."""
        portions = [Portion(amount, self.first)]
        for portion in self.more:
            if portion.type or portion.amount.groups:
                portions.append(portion)
            else:
                last = portions.pop()
                portions.append(Portion(last.amount.plus(portion.amount.modifier), last.type))
        return portions


UNTYPED = Types()


def without_units(text: str) -> str:
    return " ".join(_UNITS.sub(" ", text).split())


def read_type(scope: Scope, text: str) -> str:
    table = scope.table
    known = table.ruleset.damage_types(table)
    short = read_shorthand(text)
    is_stray = not check_name(text)[0].isalpha() or is_exactly(scope.fight, text)
    is_stray = is_stray or bool(short and is_exactly(scope.fight, short.who))
    if is_stray and text.lower() not in known:
        raise Malformed(f"`{text}` is left over: it is no type of damage. A list takes commas.")
    return table.ruleset.damage_type(table, check_name(text))


def is_type(scope: Scope, text: str) -> bool:
    """Whether the system takes this as a type with no complaint."""
    trial = Table(scope.table.ruleset, scope.table.library, Random)
    try:
        read_type(Scope(scope.fight, trial), text)
    except Refusal:
        return False
    return not trial.warnings


def read_types(scope: Scope, raw: str) -> Types:
    known = scope.table.ruleset.damage_types(scope.table)
    if '"' in raw or fold(raw) in map(fold, known):
        return Types(read_type(scope, unquote(raw)))
    text = without_units(plain_minus(raw))
    if sum_left := re.search(r"(?:[*/×÷]|\bx)\s*[0-9]+$", text):
        raise Malformed(f"`{sum_left[0]}` goes with the dice, before their type.")
    first, *pieces = (piece.strip() for piece in _NEXT_AMOUNT.split(text))
    names = [first, *pieces[1::2]]
    for name in names:
        _check_not_a_slip(scope, name)
    # Where any word is a type, only a `+` or an `and` tells an amount from `a fall, 10 feet`.
    joint = r"[-+&,]|and|plus" if known else r"[-+&]|(?:, ?)?(?:and|plus)"
    is_joined = all(
        re.match(joint, found[0], re.IGNORECASE) for found in _NEXT_AMOUNT.finditer(text)
    )
    is_split = is_joined or (known and all(names))
    if is_split and all(not name or is_type(scope, name) for name in names):
        first, *types = (name and read_type(scope, name) for name in names)
        return Types(first, tuple(map(Portion, map(parse_expr, pieces[::2]), types)))
    # A stored power must still run where the library lacks one of its types.
    frame = scope.table.chain.frame
    if not pieces or (frame and not frame.is_typed):
        return Types(read_type(scope, text))
    if not first[:1].isalpha():
        raise Malformed(
            f"`{text[:60]}` is left over: it is no type of damage. A list takes commas."
        )
    strange = next((name for name in names if name and not is_type(scope, name)), "")
    cause = f"`{strange}` is no type of damage here.{suggest(strange, known)} " if strange else ""
    raise Ambiguous(
        f"{cause}To deal `{pieces[0]}` too, put `+` before it and a type or nothing after it. "
        f"For one type of that name, type `{quote(text)}` in its quotes."
    )


def _check_not_a_slip(scope: Scope, name: str) -> None:
    """Refuse an unquoted type that more likely means something else."""
    known = scope.table.ruleset.damage_types(scope.table)
    frame = scope.table.chain.frame
    if not name or (frame and not frame.is_draft):
        return
    if not known and name.lower() in _SCALES:
        raise Ambiguous(
            f"`{name}` would only be a label here. Type the amount that is dealt, such as `7/2` "
            f'or `7*2`, or `"{name}"` for the label.'
        )
    if not matches(name, known) and (meant := misspelled(name, known)) and not is_type(scope, name):
        raise Ambiguous(f'Did you mean {meant}? For a type of your own, type `"{name}"`.')


def _known_types(scope: Scope) -> list[str]:
    return list(scope.table.ruleset.damage_types(scope.table))


DAMAGE_TYPE = args.phrase("type", "TYPE", read_type, _known_types)
TYPES = args.optional(
    args.words("types", "TYPE", read_types, _known_types, resumes=rf"[-+&].*|and|plus|{_UNIT}")
)
