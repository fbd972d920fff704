"""Quick rolls."""

import re
from functools import partial

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.notation import DIE, refuse_tags
from vaelora_tracker.dice.quick import Quick, parse_quick
from vaelora_tracker.engine.fight import C, Combatant, Fight
from vaelora_tracker.engine.requests import Part, Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Ambiguous
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb

_LIKE_A_REPEAT = re.compile(rf"([2-9]|[0-9]{{2,3}})#(?:[0-9]|\s+[0-9]*{DIE})", re.IGNORECASE)


def _odds(quick: Quick) -> str:
    chance = odds.chance(quick)
    if chance is not None:
        return f"{odds.percent(chance)} to {quick.goal}"
    return f"{odds.mean(odds.distribution(quick.expr)):.1f} on average"


def roll(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    refuse_tags(text.partition("#")[0], lambda word: any(one.tag == word for one in fight))
    quick = parse_quick(text, partial(table.ruleset.usual_roll, fight))
    if quick.times == 1 and (found := _LIKE_A_REPEAT.match(text)):
        label = quick.label[:40]
        raise Ambiguous(
            f"To repeat a roll, type dice straight after the `#`, as in `{found[1]}#4d6`. "
            f"For a label, type `{found[1]} # {label}`."
        )
    table.secret |= quick.secret
    who = None if table.actor is None else fight[table.actor]
    says: list[Part] = [who, " rolls"] if who else ["Roll"]
    if quick.label:
        says.append(f" for {quick.label}")
    for time in range(1, quick.times + 1):
        _roll_once(
            table, quick, who, [*says, f" ({time} of {quick.times})" if quick.times > 1 else ""]
        )
    return fight


def _roll_once(table: Table, quick: Quick, who: Combatant | None, says: list[Part]) -> None:
    request = partial(Roll, kind="roll", by_app=True)
    own = table.roll(request(who=who, says=says, expr=quick.expr, odds=lambda: _odds(quick))).value
    if quick.against is not None:
        other = table.roll(request(who=None, says=("Against",), expr=quick.against)).value
        verdict = "Wins" if own > other else "Loses"
        verdict = "A tie" if own == other else f"{verdict} by {abs(own - other)}"
        table.say(f"{verdict}: {own} against {other}", tone="good" if own > other else "note")
    elif quick.difficulty is not None:
        is_met = quick.meets(own)
        table.judge(table.actor, "roll", is_met)
        verdict = "Success" if is_met else "Failure"
        table.say(f"{verdict}: {own} against {quick.needs}", tone="good" if is_met else "note")


VERBS = (
    Verb(
        "roll",
        roll,
        "Roll dice: `7`, `7 dr4`, `7 vs 5`, `2d6+3`, `d20+5 adv`. The word `roll` is optional.",
        (args.text(shown="DICE [# LABEL]"),),
        ("r", "/r", "/roll"),
        "4d6kh3 # strength",
        aside=True,
        rolls_text=True,
    ),
)
