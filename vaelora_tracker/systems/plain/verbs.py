"""Attacks, checks and saves: a d20 and a bonus, or the sheet's own dice, against a number."""

from collections.abc import Sequence
from functools import partial

from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import trials
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import matches, pick
from vaelora_tracker.language import args
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.language.verb import TrailingResult, Verb
from vaelora_tracker.powers import added_harm, modifiers
from vaelora_tracker.powers.plain_rolls import roll_against, roll_damage
from vaelora_tracker.systems.plain.sheet import Fight


def attack(fight: Fight, table: Table, *, actor: Id, who: Id | None = None, **typed: str) -> Fight:
    target = choose_target(fight, table, actor, who)
    fight = trials.before_attack(fight, table, actor, [target])
    one, other = (
        replace(fight[actor], acted=fight[actor].acted or not table.chain.is_free(actor)),
        fight[target],
    )
    goal = other.ac + sum(term.value for term in modifiers.of(fight, other, "defence").terms)
    dice, damage = typed.get("hit", one.hit), typed.get("damage", one.damage)
    harm = added_harm.added_to(parse_expr(damage), fight, one, ())
    fight, decision = roll_against(
        fight.put(one), table, actor, "attack", dice, goal, typed, target
    )
    if decision.won:
        amount = roll_damage(table, one, harm)
        fight = table.ruleset.damage(fight, table, target, amount, "", actor)
        fight = modifiers.use_up(fight, table, actor, ("harm", "damage"))
    return trials.after_attack(fight, table, actor, target, decision)


def test(
    fight: Fight,
    table: Table,
    *,
    kind: str,
    who: Id,
    key: str = "",
    dc: int | None = None,
    **typed: str,
) -> Fight:
    keys = fight[who].keys
    dice = keys[pick(key, keys, "key")] if matches(key, keys) else "0"
    attempt = partial(
        roll_against, table=table, who=who, kind=kind, dice=dice, goal=dc, typed=typed, name=key
    )
    return trials.decide(fight, table, who, attempt, (kind, key))[0]


def rest(fight: Fight, table: Table, *, who: Sequence[Id]) -> Fight:
    for one in who:
        fight = table.ruleset.heal(fight, table, one, fight[one].max_hp, "")
    return announce(fight, table, Moment("new day", others=tuple(who)))


_WORDS = (args.word("edge", "adv", "dis"), args.modifier())
_DC = args.difficulty("dc", "dc", "dr")
_KEY = replace(args.value("key", "KEY"), optional=True)
_GIVEN = [args.key(key, args.value(key, "DICE")) for key in ("hit", "damage")]

VERBS = (
    Verb("attack", attack, "Roll `hit` against the target's `ac`, and deal `damage`.",
         (args.optional(args.who()), *_WORDS, *_GIVEN), ("a",), acts=True, result=TrailingResult()),
    *(
        Verb(kind, partial(test, kind=kind), "Roll a key of the sheet: its dice, or a d20 plus it.",
             (args.who(), _KEY, _DC, *_WORDS), example=f"{kind} ana dex dc12", aside=True)
        for kind in ("check", "save")
    ),
    Verb("rest", rest, "Fill hit points, and what comes back each day.", (args.whos(),)),
)  # fmt: skip
