"""Declares the keys with which a status modifies rolls, and the values that they may have."""

from collections.abc import Callable, Mapping

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import parse_expr, plain_minus
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.text import fold, read_number
from vaelora_tracker.errors import Malformed

Reader = Callable[[Library, str], str]
"""Checks a key's value, and gives its standard form."""

ROLLS = ("attack", "defence", "check", "save", "against")
_EDGES = {"adv": "adv", "advantage": "adv", "dis": "dis", "disadvantage": "dis"}


def modifier(*, dice: bool, edges: bool) -> Reader:
    """Returns a reader of `±N`, and if the system has them, of `±1d4`, `adv` and `dis`."""
    forms = "`+2`" + (", `-1d4`" if dice else "") + (", `adv`, `dis`" if edges else "")

    def read(library: Library, text: str) -> str:
        text = plain_minus(text.strip())
        if fold(text) in _EDGES and edges:
            return _EDGES[fold(text)]
        if text.lstrip("+-").isdigit():
            return f"{read_number(text, 'A modifier', -limits.DICE, limits.DICE):+}"
        if not dice or not any(map(str.isdigit, text)):
            raise Malformed(f"`{text[:40]}` is no modifier here. This game takes {forms}.")
        written = str(parse_expr(text).checked())
        return written if written.startswith("-") else f"+{written}"

    return read


def depending(plain: Reader) -> Reader:
    """Returns a reader that also takes `dis if dex` and `adv if close else dis`."""

    def read(library: Library, text: str) -> str:
        value, only, otherwise = split_cases(" ".join(text.lower().split()))
        if not only:
            return plain(library, text)
        rest = otherwise and f" else {plain(library, otherwise)}"
        return f"{plain(library, value)} if {only}{rest}"

    return read


def split_cases(text: str) -> tuple[str, str, str]:
    """Returns the value, the filter for which it holds, and the value for other rolls."""
    value, _, rest = text.partition(" if ")
    only, _, otherwise = rest.partition(" else ")
    return value, only, otherwise


def _harm(library: Library, text: str) -> str:
    """Reads an amount, and perhaps its type: `+1d6 fire`."""
    amount, _, type = text.strip().partition(" ")
    return f"{modifier(dice=True, edges=False)(library, amount)} {type.strip().lower()}".strip()


def roll_keys(*, dice: bool = True, edges: bool = True) -> Mapping[str, Reader]:
    return {**dict.fromkeys(ROLLS, depending(modifier(dice=dice, edges=edges))), "harm": _harm}
