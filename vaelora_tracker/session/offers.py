"""Lists what waits above the prompt: triggered powers to use, and reactions to call."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Fight, Id, Reaction
from vaelora_tracker.engine.reactions import line_for
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import matches
from vaelora_tracker.language.parsing import Command
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.powers import costs
from vaelora_tracker.powers.display import waiting_offers
from vaelora_tracker.powers.text import read_power

_OCCASIONS = {
    "rolls": "on {about}'s roll",
    "fails": "on {about}'s failure",
    "would hit": "on the hit on {other}",
    "would be hit": "against {other}'s hit",
    "would be harmed": "against the harm",
}


class Offered(NamedTuple):
    """One thing that someone may do now, and that lapses with the next step."""

    owner: Id
    name: str
    text: str
    """A sentence for the GM, with its cost."""
    line: str
    """The command that takes it."""
    targets: tuple[Id, ...] = ()
    """Everyone whom it involves."""
    is_hint: bool = False
    """It does not hold up a bare Enter."""
    is_secret: bool = False


def offered(ruleset: Ruleset[Any], fight: Fight[Any]) -> list[Offered]:
    """Returns all that may be taken, the reactions first, and each of those only once."""
    points: dict[tuple[Id, str], list[Reaction]] = {}
    for one in fight.reactions:
        if one.owner in fight or one.owner == fight.scene.id:
            points.setdefault((one.owner, one.name), []).append(one)
    found = [_reaction(ruleset, fight, some) for some in points.values()]
    for offer, text, line in waiting_offers(ruleset, fight):
        found.append(
            Offered(
                offer.owner, offer.power, text, line, (*offer.targets, *filter(None, [offer.ally]))
            )
        )
    return found


def takes(command: Command, offer: Offered) -> bool:
    """Whether a command that is under way is the one that takes this offer."""
    word = command.verb.name if offer.is_hint else next(iter(command.action.words), "")
    is_taking = offer.is_hint or command.verb.name in ("use", "cast", "feat")
    return is_taking and bool(matches(unquote(word), [offer.name]))


def _reaction(ruleset: Ruleset[Any], fight: Fight[Any], points: Sequence[Reaction]) -> Offered:
    first, who = points[0], fight.holder(points[0].owner)
    text = f"{who.name} may {'' if first.is_hint else 'use '}{first.name} {_occasion(fight, first)}"
    if not first.is_hint and first.name in who.all_powers:
        price = costs.price(ruleset, who, read_power(who.all_powers[first.name]))
        text += f" ({', '.join(costs.in_words(ruleset, who, price))})" if price else ""
    for number, point in enumerate(points[1:4], 2):
        text += f"; with {number}, {_occasion(fight, point)}"
    line = line_for(fight, first)
    involved = tuple(filter(None, (first.about, first.other)))
    name = first.title or first.name
    return Offered(who.id, name, text, line, involved, first.is_hint, first.is_secret)


def _occasion(fight: Fight[Any], point: Reaction) -> str:
    about, other = (
        fight[who].name if who and who in fight else "the scene"
        for who in (point.about, point.other)
    )
    text = _OCCASIONS.get(point.when, "").format(about=about, other=other)
    if point.when == "would be harmed" and point.other in fight:
        text += f" from {other}"
    is_anothers = point.about != point.owner and point.when.startswith("would")
    if is_anothers:
        text += f" by {about}" if point.when == "would hit" else f" to {about}"
    return text
