"""Quick rolls."""

import re
from functools import partial

from vaelora_tracker.commands import args
from vaelora_tracker.commands.verb import Verb
from vaelora_tracker.core.fight import C, Fight
from vaelora_tracker.core.requests import Part, Roll
from vaelora_tracker.core.table import Table
from vaelora_tracker.dice import odds
from vaelora_tracker.dice.notation import Quick, parse_quick

_SECRET = re.compile(r"^([^#]*?)\s*\bsecret\b", re.IGNORECASE)


def _odds(quick: Quick) -> str:
    chance = odds.chance(quick)
    if quick.against is not None:
        return f"{odds.percent(chance or 0)} to beat {quick.against}"
    if chance is not None:
        return f"{odds.percent(chance)} to reach {quick.difficulty}"
    return f"{odds.mean(odds.distribution(quick.expr)):.1f} on average"


def roll(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    text, is_secret = _SECRET.subn(r"\1", text)
    table.secret |= bool(is_secret)
    quick = parse_quick(text, partial(table.ruleset.usual_roll, fight))
    who = None if table.actor is None else fight[table.actor]
    says: list[Part] = [who, " rolls"] if who else ["Roll"]
    if quick.label:
        says.append(f" for {quick.label}")
    request = partial(Roll, kind="roll", by_app=True)
    own = table.roll(request(who=who, says=says, expr=quick.expr, odds=lambda: _odds(quick))).value
    if quick.against is not None:
        other = table.roll(request(who=None, says=("Against",), expr=quick.against)).value
        verdict = "Wins" if own > other else "Loses"
        verdict = "A tie" if own == other else f"{verdict} by {abs(own - other)}"
        table.say(f"{verdict}: {own} against {other}", tone="good" if own > other else "note")
    elif quick.difficulty is not None:
        is_met = own >= quick.difficulty
        table.judge(table.actor, "roll", is_met)
        verdict = "Success" if is_met else "Failure"
        table.say(f"{verdict}: {own} against {quick.difficulty}", tone="good" if is_met else "note")
    return fight


VERBS = (
    Verb(
        "roll",
        roll,
        "Roll dice: `7`, `7 dr4`, `7 vs 5`, `2d6+3`, `d20+5 adv`. The word `roll` is optional.",
        (args.text(shown="DICE [# LABEL]"),),
        ("r",),
        "4d6kh3 # strength",
        aside=True,
        rolls_text=True,
    ),
)
