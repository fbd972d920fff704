"""Provides the steps that act inside a blow, such as `harm`, `reroll` and `redirect`."""

from functools import partial
from typing import Literal, NamedTuple

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.dice.numbers import plain_minus
from vaelora_tracker.engine import rerolls
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.stakes import Addition, OpenRoll, Reduction, Stake
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, read_number
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.action import Action
from vaelora_tracker.language.verb import Scope, Verb


class HarmChange(NamedTuple):
    """What a `harm` step says."""

    amount: Expr | Literal["half", "all"]
    type: str = ""


def read_harm(scope: Scope, text: str) -> HarmChange:
    text = plain_minus(text.strip())
    if fold(text) in ("half", "none"):
        return HarmChange("half" if fold(text) == "half" else "all")
    if text[:1] not in ("+", "-"):
        raise Malformed("`harm` takes `+2`, `+2d6 fire`, `-3`, `half` or `none`.")
    words = text.split()
    cut = next((at for at, word in enumerate(words) if word.isalpha()), len(words))
    amount, type = parse_expr(" ".join(words[:cut])).checked(), " ".join(words[cut:])
    if type and text[0] == "-":
        raise Malformed(f"`harm {words[0]}` takes no type. Narrow the moment, with `by {type}`.")
    return HarmChange(amount, type and scope.table.ruleset.damage_type(scope.table, type))


def _running(fight: Fight[C], table: Table) -> tuple[str, Combatant | None]:
    """The name of the power that makes the step, and its owner unless that is the scene."""
    frame = table.chain.frames[-1]
    return frame.name, None if frame.owner == SCENE else fight[frame.owner]


def harm(fight: Fight[C], table: Table, *, change: HarmChange) -> Fight[C]:
    stake = table.chain.stake
    if stake is None or (blow := stake.blow) is None or not (blow.is_rolled or stake.judge):
        raise Illegal(
            "`harm` changes a blow: it follows an attack, or a moment such as `would hit`."
        )
    (name, owner), (amount, type) = _running(fight, table), change
    if isinstance(amount, str):
        blow.reductions += (Reduction(name, amount),)
    elif (amount.groups[0].sign if amount.groups else amount.modifier) < 0:
        blow.reductions += (Reduction(name, -rerolls.roll_points(table, amount, owner, name)),)
    else:
        if blow.is_rolled:
            amount = Expr(modifier=rerolls.roll_points(table, amount, owner, name))
        earlier = [one for one in blow.additions if one.name.startswith(name)]
        blow.additions += (
            Addition(f"{name} {len(earlier) + 1}" if earlier else name, amount, type),
        )
    return fight


def _open_roll(stake: Stake | None, step: str) -> OpenRoll:
    if stake is None or stake.roll is None:
        raise Illegal(f"`{step}` changes a roll just made, in a power that fires `when rolls`.")
    stake.is_touched = True
    return stake.roll


def reroll(fight: Fight[C], table: Table, *, number: int | None = None) -> Fight[C]:
    rerolls.reroll(table, _open_roll(table.chain.stake, "reroll"), number)
    return fight


def adjust(fight: Fight[C], table: Table, *, amount: Expr) -> Fight[C]:
    name, owner = _running(fight, table)
    rerolls.adjust(table, _open_roll(table.chain.stake, "adjust"), amount, owner, name)
    return fight


def redirect(fight: Fight[C], table: Table, *, who: Id) -> Fight[C]:
    stake = table.chain.stake
    if stake is None or (blow := stake.blow) is None:
        raise Illegal("`redirect` sends a blow elsewhere, at a moment such as `is attacked`.")
    if who == blow.attacker and not blow.is_rolled:
        raise Illegal(f"{fight[who].name} cannot be their own target.")
    if who != blow.target:
        what = "The harm goes to " if blow.is_rolled else "The attack goes at "
        table.say(what, fight[who], " in place of ", fight[blow.target], tone="note")
        blow.target = who
    return fight


def _turn_failure(
    fight: Fight[C], table: Table, *, verdict: Literal["succeed", "retest"]
) -> Fight[C]:
    stake = table.chain.stake
    if stake is None or stake.tester is None or stake.blow or stake.roll:
        raise Illegal(
            f"`{verdict}` changes a test as it fails, in a power that fires `when fails`."
        )
    stake.verdict = verdict
    table.say("It succeeds instead" if verdict == "succeed" else "It is made again", tone="good")
    return fight


def _read_dice_count(scope: Scope, text: str) -> int | None:
    return None if fold(text) == "all" else read_number(text, "The number of dice", 1)


def _read_adjustment(scope: Scope, text: str) -> Expr:
    if (text := plain_minus(text.strip()))[:1] not in ("+", "-"):
        raise Malformed("`adjust` takes a sign, as in `adjust +2` or `adjust -1d6`.")
    return parse_expr(text).checked()


def _harm_in_words(action: Action) -> str:
    amount, *type = action.words or ("",)
    if amount.lower() in ("half", "none"):
        return f"the blow does {'half' if amount.lower() == 'half' else 'no'} harm"
    more = "less" if amount[:1] in ("-", "−") else "more"
    return " ".join(("the blow does", amount[1:], more, *type, "harm"))


def _reroll_in_words(action: Action) -> str:
    if action.text.lower() in ("", "all"):
        return "the roll is made again"
    if action.text == "1":
        return "the worst die is thrown again"
    return f"the worst {action.text} dice are thrown again"


def _adjust_in_words(action: Action) -> str:
    way = "down" if action.text[:1] in ("-", "−") else "up"
    return f"the roll goes {way} by {action.text[1:].strip()}"


STEPS = (
    Verb(
        "harm",
        harm,
        "Change the blow at hand: add to it, take from it, halve it or stop it.",
        (
            replace(
                args.text("change", "±AMOUNT [TYPE]|half|none"),
                read=read_harm,
                options=lambda _: ("half", "none"),
            ),
        ),
        sentence=_harm_in_words,
    ),
    Verb(
        "reroll",
        reroll,
        "Throw again the worst dice of the roll at hand, or all of it.",
        (args.optional(args.value("number", "N|all", _read_dice_count, lambda _: ("all", "1"))),),
        sentence=_reroll_in_words,
    ),
    Verb(
        "adjust",
        adjust,
        "Change the result of the roll at hand.",
        (replace(args.text("amount", "±AMOUNT"), read=_read_adjustment),),
        sentence=_adjust_in_words,
    ),
    Verb(
        "redirect",
        redirect,
        "Send the attack or the harm at hand to someone else.",
        (args.who(),),
        sentence="it goes at {who} instead",
    ),
    Verb(
        "succeed",
        partial(_turn_failure, verdict="succeed"),
        "Turn the failure into a success.",
        sentence="it succeeds instead",
    ),
    Verb(
        "retest",
        partial(_turn_failure, verdict="retest"),
        "Make the failed test again.",
        sentence="the test is made again",
    ),
)
