"""Reads the values in a step, such as `dc<spell_dc>` and `<(level+1)/2>d6`, and fills them in."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import DIE, reads_as_dice
from vaelora_tracker.engine.chain import Frame, Hurt
from vaelora_tracker.engine.changes import value_now
from vaelora_tracker.engine.fields import find_field
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Illegal, Malformed, Refusal
from vaelora_tracker.language.action import Action, read_action
from vaelora_tracker.powers import counters

CHOICE = "choice"
OF_A_TEST = ("margin", "successes")
OF_A_USE = {
    "dealt": "the damage dealt",
    "taken": "the damage taken",
    "harm": "the harm",
    "margin": "the margin",
    "successes": "the successes",
    "targets": "the number of targets",
    "slot": "the slot's level",
    "their slot": "the level of their slot",
    CHOICE: "the one chosen",
}
"""The names that are on no sheet, each as it is read back."""

_VALUE = re.compile(rf"<((?=[\w(])[\w. +*/(),-]{{1,{limits.NAME}}})>")
_NAME = re.compile(r"(?<![\w.])(?!(?:min|max) *\()[^\W\d](?:[\w.]| +(?=\w))*")
_WHOLE = re.compile(r"[-+]?[0-9]+")
_LONE_DIE = re.compile(r"1?d([0-9]+)", re.IGNORECASE)
_LENT = re.compile(r'(?<![^\s])"?power\.(?:[^\s"=]|"[^"]*")*="(?:[^"]|"")*"', re.IGNORECASE)
_OPERATORS: Mapping[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
}


class ValueExpression(NamedTuple):
    """What stands between `<` and `>`: names, whole numbers and arithmetic."""

    text: str
    names: tuple[str, ...]
    """In lower case, one for each time that it occurs."""
    tree: ast.expr

    def value(self, numbers: Mapping[str, int]) -> int:
        try:
            return _evaluate(self.tree, [numbers[name] for name in self.names])
        except ZeroDivisionError:
            raise Illegal(f"`<{self.text}>` divides by 0.") from None

    def written_with(self, write: Callable[[str], str]) -> str:
        """Returns its text with something else in place of each name."""
        return _NAME.sub(lambda found: write(found[0].lower()), self.text)


@lru_cache(maxsize=4096)
def read_formula(text: str) -> ValueExpression:
    names = tuple(name.lower() for name in _NAME.findall(text))
    places = iter(range(len(names)))
    try:
        source = _NAME.sub(lambda found: f"_{next(places)}", text)
        tree = ast.parse(re.sub(r"\b0+(?=[0-9])", "", source).strip(), mode="eval").body
        _evaluate(tree, [1] * len(names))
    except ZeroDivisionError:
        pass
    except (SyntaxError, ValueError):
        raise Malformed(
            f"Cannot read `<{text[:60]}>`. A value takes names, whole numbers, + - * /, brackets, "
            "min() and max()."
        ) from None
    return ValueExpression(text, names, tree)


def _evaluate(node: ast.expr, numbers: list[int]) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name(id=name):
            return numbers[int(name[1:])]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluate(operand, numbers)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(left, numbers), _evaluate(right, numbers))
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, *_] as parts):
            return (min if name == "min" else max)(_evaluate(part, numbers) for part in parts)
    raise ValueError(node)


def _formulas(text: str) -> Iterator[tuple[re.Match[str], ValueExpression]]:
    """Yields those in the text, but for any that a lent power is to fill in itself."""
    lent = [range(*found.span()) for found in _LENT.finditer(text)]
    for found in _VALUE.finditer(text) if "<" in text else ():
        try:
            formula = read_formula(found[1])
        except Malformed:
            continue  # It may be prose, as in a `say`.
        is_lent = any(found.start() in span for span in lent)
        if formula.names and not (is_lent and any(map(_is_of_the_moment, formula.names))):
            yield found, formula


def check_readable(text: str) -> None:
    """Refuses anything in the text that looks like a value and cannot be read as one."""
    for found in _VALUE.finditer(text):
        read_formula(found[1])


def _is_of_the_moment(name: str) -> bool:
    word = name.partition(" ")[0]
    return word in ("dealt", "taken", "harm", "target", "targets", "their", CHOICE, *OF_A_TEST)


@lru_cache(maxsize=8192)
def _cut(text: str) -> tuple[tuple[tuple[str, ValueExpression], ...], str]:
    """Returns each formula with the text before it, and the text after the last."""
    pieces, at = [], 0
    for found, formula in _formulas(text):
        pieces.append((text[at : found.start()], formula))
        at = found.end()
    return tuple(pieces), text[at:]


def names_in(text: str) -> frozenset[str]:
    return frozenset(name for _, formula in _cut(text)[0] for name in formula.names)


def rewritten(text: str, write: Callable[[ValueExpression], str]) -> str:
    """Returns the text with what `write` gives in place of each value."""
    pieces, end = _cut(text)
    if not pieces:
        return text
    done = ""
    for place, (before, formula) in enumerate(pieces):
        after = pieces[place + 1][0] or "<" if place + 1 < len(pieces) else end
        done = _joined(done + before, write(formula), after)
    return done + end


def _joined(before: str, value: str, after: str) -> str:
    """Appends a value. Dice are bracketed within a word, and a die after a `d` is its sides."""
    if _WHOLE.fullmatch(value):
        return before[:-1] + value if before[-1:] == "+" and value[0] == "-" else before + value
    if not re.search(rf"(?<![^\W\d]){DIE}", value) or value[0] == "<":
        return before + value
    if before[-1:] in ("d", "D") and (die := _LONE_DIE.fullmatch(value)):
        return before + die[1]
    is_whole_word = before[-1:] in ("", " ", "=", '"') and after[:1] in ("", " ", '"')
    return before + (value if is_whole_word else f"({value})")


def with_numbers(text: str, numbers: Mapping[str, int]) -> str:
    """Returns the text with these names filled in, and any others left as values."""

    def write(formula: ValueExpression) -> str:
        if numbers.keys() >= set(formula.names):
            return str(formula.value(numbers))
        return f"<{formula.written_with(lambda name: str(numbers.get(name, name)))}>"

    return rewritten(text, write)


def filled(fight: Fight[Any], table: Table, frame: Frame, action: Action, choice: str) -> Action:
    """Returns the action with the values that hold now. `choice` is what `choose` has picked."""

    def write(formula: ValueExpression) -> str:
        return choice if formula.names == (CHOICE,) else _text_of(fight, table, frame, formula)

    def write_if_known(formula: ValueExpression) -> str:
        try:
            return write(formula)
        except Refusal:
            return f"<{formula.text}>"

    return read_action(rewritten(str(action), write_if_known if action.verb == "say" else write))


def number(fight: Fight[Any], table: Table, frame: Frame, text: str) -> int:
    """Returns what a number or one value comes to."""
    found = rewritten(text, lambda formula: _text_of(fight, table, frame, formula))
    if not _WHOLE.fullmatch(found):
        raise Illegal(f"{frame.name} needs a whole number for `{text}`, and not {found[:40]}.")
    return int(found)


def _text_of(fight: Fight[Any], table: Table, frame: Frame, formula: ValueExpression) -> str:
    texts = {name: _look_up(fight, table, frame, name) for name in formula.names}
    if all(map(_WHOLE.fullmatch, texts.values())):
        value = formula.value({name: int(text) for name, text in texts.items()})
        return str(max(value, 1) if frame.is_draft else value)
    is_bare = isinstance(formula.tree, ast.Name)
    return formula.written_with(lambda name: texts[name] if is_bare else f"({texts[name]})")


def _look_up(fight: Fight[Any], table: Table, frame: Frame, name: str) -> str:
    """Returns a name's number or dice. While a text is only checked, a stand-in will do."""
    if name in frame.values:
        return str(frame.values[name])
    word, _, rest = name.partition(" ")
    who = fight.holder(frame.owner)
    if word == "target" and rest:
        targets = [one for one in frame.roles.get("target", ()) if one in fight]
        if not targets:
            raise Illegal(f"`<{name}>` needs a target.")
        who, name = fight[targets[0]], rest
    elif word in ("dealt", "taken"):
        return "1" if frame.is_draft else str(harm_so_far(table, frame, word, rest))
    if counter := counters.find(who, name, whole=True):
        return str(who.counters[counter].left)
    if name == "harm" and not frame.is_draft:
        return str(harm_so_far(table, frame, "dealt", ""))
    if name in OF_A_USE or name in table.ruleset.marks:
        return "1" if frame.is_draft else "0"
    text = on_sheet(table.ruleset, who, name)
    if frame.is_draft:
        return "1"
    if not (_WHOLE.fullmatch(text) or (text and reads_as_dice(text))):
        raise Illegal(
            f"{frame.name} needs a number for the `{name}` of {who.name}. "
            f"Give one with `set {who.tag or 'WHO'} {name}=N`."
        )
    return text


def on_sheet(ruleset: Ruleset[Any], who: Combatant, name: str) -> str:
    """Returns a key's value, or nothing if they lack it. A key of nobody's is refused."""
    field, member = find_field(name, ruleset.fields)
    return value_now(field, who, member) if who.id != SCENE and isinstance(who, field.of) else ""


def harm_so_far(table: Table, frame: Frame, word: str, type: str) -> int:
    """Returns what this power has `dealt` to its targets, or what its owner has last `taken`."""
    hurts = table.chain.all_hurts
    if word == "taken":
        return sum(_part(hurt, type) for hurt in [h for h in hurts if h.who == frame.owner][-1:])
    targets = frame.roles.get("target", ())
    return sum(_part(hurt, type) for hurt in hurts[frame.hurts_before :] if hurt.who in targets)


def _part(hurt: Hurt, type: str) -> int:
    if not type:
        return hurt.amount + hurt.beyond
    if isinstance(hurt.types, Mapping):
        return sum(amount for one, amount in hurt.types.items() if fold(one) == fold(type))
    return hurt.amount if fold(type) in map(fold, hurt.types) else 0
