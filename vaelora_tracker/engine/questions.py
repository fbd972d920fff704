"""Wording a request for the GM: what is asked, of whom, and how to answer."""

from msgspec import Struct

from vaelora_tracker.dice.budget import keystroke_budget
from vaelora_tracker.engine.requests import Choice, Lazy, Request, Roll, Throw, words_of
from vaelora_tracker.errors import Refusal


class Question(Struct, frozen=True, kw_only=True):
    text: str
    details: tuple[str, ...] = ()
    options: tuple[tuple[str, str], ...] = ()
    """Each word that answers it, and what it would mean."""
    default: str = ""
    hint: str = ""


def question(request: Request) -> Question:
    with keystroke_budget():
        if isinstance(request, Choice):
            return _for_choice(request)
        details, hint = _for_throw(request) if isinstance(request, Throw) else _for_roll(request)
    return Question(text=words_of(request.says), details=tuple(filter(None, details)), hint=hint)


def _affordable(lazy: Lazy) -> str:
    try:
        return lazy()
    except Refusal:
        # Too many dice for odds is no reason not to roll them.
        return ""


def _for_choice(choice: Choice) -> Question:
    options = tuple((option.word, _affordable(option.detail)) for option in choice.options)
    hint = f"Enter: {choice.default}"
    if choice.many:
        hint = f"Name all that apply · {hint}"
    if choice.takes_result:
        example = choice.result_words[0] if choice.result_words else "2"
        whose = f"{choice.rollers[0].name}'s" if choice.rollers else "the"
        other = next(o.word for o in choice.options if o.word != choice.default)
        if choice.result_words:
            hint += f" · `{other} {example}`, or just `{example}`, gives {whose} {example}"
        else:
            hint += (
                f" · with {whose} result: `{other} {example}`, or `{example}` to {choice.default}"
            )
    if choice.may_stand:
        hint += f" · `{choice.default}!` for good"
    return Question(text=choice.text, options=options, default=choice.default, hint=hint)


def _for_throw(request: Throw) -> tuple[list[str], str]:
    whose = f"{request.who.name}'s result: " if request.who else ""
    hint = f"Type {whose}{request.expects} · Enter throws for them"
    return [request.working, _affordable(request.odds)], hint


def _for_roll(request: Roll) -> tuple[list[str], str]:
    odds = _affordable(request.odds) if request.known else ""
    whose = f"{request.who.name}'s" if request.who else "the"
    what = "successes or faces" if request.expr.is_pool else "dice, or t and the total"
    hint = f"Type {whose} {what} · Enter rolls for them"
    return [request.working(), odds or request.goal, request.reminder()], hint
