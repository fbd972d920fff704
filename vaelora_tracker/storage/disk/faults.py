"""Translates between our refusals and the errors of a pydantic model."""

from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

from pydantic_core import ErrorDetails

from vaelora_tracker.engine.text import printable, suggest
from vaelora_tracker.errors import Malformed, OverLimit, Refusal, Unknown

P = ParamSpec("P")
T = TypeVar("T")

_FORMS = {
    "int_parsing": "a whole number",
    "float_parsing": "a number",
    "bool_parsing": "true or false",
    "dict_type": "a table",
    "model_type": "a table",
}


def as_value_error(check: Callable[P, T]) -> Callable[P, T]:
    """Return the check as a validator: pydantic finds the key of a ValueError only."""

    def validator(*args: P.args, **keywords: P.kwargs) -> T:
        try:
            return check(*args, **keywords)
        except Refusal as refusal:
            raise ValueError(str(refusal)) from refusal

    return validator


def refusal_for(error: ErrorDetails, keys: Iterable[str] = ()) -> Refusal:
    """Return one error in a GM's words. `keys` are those that a misspelt one may have meant."""
    steps = [step for step in error["loc"] if step != "[key]"]
    path = "".join(f"[{s + 1}]" if isinstance(s, int) else f".{s[:60]}" for s in steps)
    key = printable(f"`{path[1:]}`") if path else "It"
    kind, context = error["type"], error.get("ctx", {})
    given = printable(str(error["input"])[:40])
    if kind == "extra_forbidden":
        return Unknown(f"No key is called {key}.{suggest(str(steps[-1]), keys)}")
    if kind == "missing":
        return Malformed(f"{key} is missing.")
    if kind == "value_error":
        cause, text = context["error"].__cause__, str(context["error"])
        if path:
            text = key + text[2:] if text.startswith("it ") else f"{key}: {text}"
        return OverLimit(text) if isinstance(cause, OverLimit) else Malformed(text)
    if kind == "less_than_equal":
        return OverLimit(f"{key} is over the limit of {context['le']:,}.")
    if kind == "greater_than_equal":
        return Malformed(f"{key} must be {context['ge']:,} or more, not {given}.")
    form = context["expected"].replace("'", "") if kind == "literal_error" else _FORMS.get(kind)
    return Malformed(f"{key} must be {form}, not `{given}`." if form else f"{key}: {error['msg']}.")
