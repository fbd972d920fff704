"""A question in its player's terms, and their tap as the answer that the GM would have typed.

The wording comes from the request's kind, its own dice and what it marks as public, never from
the GM's text, which holds odds, foes' pools and hidden names.
"""

from collections.abc import Mapping, Sequence

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Dice, Expr
from vaelora_tracker.engine.events import Event, Name, Thrown
from vaelora_tracker.engine.fight import Combatant, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Request, Roll, Throw, total
from vaelora_tracker.engine.text import counted, listed
from vaelora_tracker.players.phones.messages import Button, PublicQuestion, Tap
from vaelora_tracker.players.rolls import PublicRoll, deed, own_roll
from vaelora_tracker.session.session import Session

ROLL_FOR_ME = "-"
_MOST_UNKNOWN = 14
"""The most successes on offer when the app does not know the pool."""
_MOST_EXPLODED = 4


def is_for(request: Request, own: Combatant) -> bool:
    """Whether the request is this player's. `own` has no secrets, so a secret power's is not."""
    asked = request.who
    if isinstance(request, Throw) and not (asked and asked.side == "pc"):
        asked = request.against
    if asked is None or asked.id != own.id:
        return False
    if isinstance(request, Choice) and request.is_offer:
        return request.options[0].word in own.all_powers
    return True


def _opponents(request: Request, own: Id, actor: Id | None, so_far: Sequence[Event]) -> list[Id]:
    """Return whom the request names, or else whoever has brought it on the player."""
    if isinstance(request, Choice):
        return [] if actor is None else [actor]
    named = [part.id for part in request.says if isinstance(part, Combatant) and part.id != own]
    if named or not isinstance(request, Roll) or request.cause:
        return named
    for event in reversed(so_far):
        first, *others = [span.id for span in event.spans if isinstance(span, Name)] or [own]
        is_test = event.tone == "power" and request.kind in ("check", "save")
        if first != own and (is_test or (request.public and own in others)):
            return [first]
    return []


def worded(session: Session, request: Request, own: Id, names: Mapping[Id, str]) -> PublicQuestion:
    """Word the waiting request for its player. `names` holds those in sight."""
    ids = _opponents(request, own, session.actor, session.unfinished)
    others = listed([names[who] for who in dict.fromkeys(ids) if who in names and who != own])
    if isinstance(request, Choice):
        return PublicQuestion(
            about=others and f"Against {others}",
            text=request.public or "Choose",
            options=tuple(
                Button(label=option.word[:1].upper() + option.word[1:], detail=option.public)
                for option in request.options
            ),
            many=request.many,
        )
    against = others and f" against {others}"
    if isinstance(request, Roll):
        what = deed(request.kind, request.tested, request.cause)
        return _roll(request, what[:1].upper() + what[1:] + against)
    return PublicQuestion(
        about=(request.kind.capitalize() if _began(request, own) else "Your defence") + against,
        text="How did your throw come out?",
        facing=request.public,
        options=tuple(Button(label=answer.capitalize()) for answer in request.answers),
        high=limits.NUMBER,
        rolls=True,
    )


def _began(request: Throw, own: Id) -> bool:
    return request.who is not None and request.who.id == own


def _roll(request: Roll, about: str) -> PublicQuestion:
    expr = request.expr
    if not expr.is_pool:
        low, high = expr.span
        high = limits.NUMBER if expr.can_explode else high
        text = f"Roll {_summed(expr)}"
        hint = "What do the dice show, without modifiers?"
    else:
        low, high = 0, expr.size + (_MOST_EXPLODED if expr.can_explode else 0)
        text = f"Roll {counted(expr.size, 'die', 'dice')}"
        if not request.known:
            text, high = "Roll your dice", _MOST_UNKNOWN
            if change := total(request.terms):
                text += f", with {abs(change)} {'more' if change > 0 else 'fewer'}"
        if marks := expr.groups[0].marks:
            text += f", the first {listed(marks, 'then')}"
        hint = f"How many show {expr.groups[0].target} or more?"
        if expr.can_explode:
            which = "any die" if expr.groups[0].explode else "the exploding die"
            hint = f"A {expr.groups[0].sides} on {which} adds a die. {hint}"
    return PublicQuestion(
        about=about, text=text, facing=request.public, hint=hint, low=low, high=high, rolls=True
    )


def _summed(expr: Expr) -> str:
    first = expr.groups[0] if len(expr.groups) == 1 else None
    if first and first.number == 2 and first.kept == 1:
        return f"{Dice(2, first.sides)}, and keep the {'higher' if first.keep > 0 else 'lower'}"
    return str(Expr(expr.groups))


def answer_line(request: Request, own: Id, shown: PublicQuestion, tap: Tap) -> str | None:
    """Return the line that the GM would type for a tap, or None if the phone was not offered it."""
    if tap.picks:
        if not (shown.many and isinstance(request, Choice)):
            return None
        words = [one.word for place, one in enumerate(request.options) if place in tap.picks]
        return " ".join(words) if len(words) == len(tap.picks) else None
    if tap.choice is not None:
        if tap.number is not None or not 0 <= tap.choice < len(shown.options):
            return None
        if isinstance(request, Choice):
            return request.options[tap.choice].word
        if isinstance(request, Roll):
            return None
        # A result is typed as the one who began would say it, so the defender's win is `lose`.
        return request.answers[tap.choice if _began(request, own) else -1 - tap.choice]
    if tap.number is None:
        return ROLL_FOR_ME if shown.rolls else None
    if shown.options or not shown.low <= tap.number <= shown.high:
        return None
    # Bare, these could be read as faces, or not at all.
    if isinstance(request, Roll) and not 0 <= tap.number <= (9 if request.expr.is_pool else 99):
        return f"t{tap.number + request.expr.modifier}"
    return str(tap.number)


def label(shown: PublicQuestion, tap: Tap) -> str:
    """Return the words of the button that was pressed, for an accepted tap."""
    places = tap.picks if tap.choice is None else (tap.choice,)
    return listed([shown.options[place].label for place in places]) or str(tap.number)


def as_rolled(request: Request, own: Id, roll: Thrown) -> PublicRoll:
    """Return the app's roll, for its player.

    A throw is turned round for the one who did not begin it.
    """
    if isinstance(request, Throw) and not _began(request, own):
        if roll.outcome in request.answers:
            outcome = request.answers[-1 - request.answers.index(roll.outcome)]
        else:
            outcome = ",".join(reversed(roll.outcome.split(",")))
        roll = replace(roll, kind="defence", outcome=outcome)
    return own_roll(roll)
