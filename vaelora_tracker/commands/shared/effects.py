"""Damage, healing and statuses."""

from collections.abc import Sequence

from vaelora_tracker import limits
from vaelora_tracker.commands import args
from vaelora_tracker.commands.names import find_one, is_exactly
from vaelora_tracker.commands.tokens import unquote
from vaelora_tracker.commands.verb import Scope, Suggestion, Verb
from vaelora_tracker.core import sight, statuses
from vaelora_tracker.core.fight import C, Edge, Fight, Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.library import Condition
from vaelora_tracker.core.report import status_terms_text
from vaelora_tracker.core.requests import Roll
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import check_name, fold, listed, matches, pick, suggest
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.errors import Refusal


def roll_amount(table: Table, amount: Expr, kind: str) -> int:
    if not amount.groups:
        return amount.modifier
    request = Roll(who=None, kind=kind, says=(kind.capitalize(),), expr=amount, by_app=True)
    return max(table.roll(request).value, 0)


def damage(
    fight: Fight[C], table: Table, *, who: Sequence[Id], amount: Expr, type: str = ""
) -> Fight[C]:
    points = roll_amount(table, amount, "damage")
    for one in who:
        actor = table.actor
        is_opposed = actor is not None and fight[actor].in_party != fight[one].in_party
        fight = table.ruleset.damage(fight, table, one, points, type, actor if is_opposed else None)
    return fight


def heal(
    fight: Fight[C], table: Table, *, who: Sequence[Id], amount: Expr, type: str = ""
) -> Fight[C]:
    if type and not table.ruleset.damage_types(table):
        raise Refusal(f"`{type}` is left over. Usage: heal WHO AMOUNT")
    points = roll_amount(table, amount, "healing")
    for one in who:
        fight = table.ruleset.heal(fight, table, one, points, type)
    return fight


def give(
    fight: Fight[C],
    table: Table,
    *,
    who: Sequence[Id],
    name: Condition,
    rounds: int | None = None,
    until: tuple[Edge, Id | None] | None = None,
    damage: Expr | None = None,
    type: str = "",
    at: Edge | None = None,
    dice: int | None = None,
    source: Id | None = None,
    public: str = "",
) -> Fight[C]:
    if until and rounds is not None:
        raise Refusal("A status lasts for some rounds or `until=` a turn, not both.")
    status = Status(
        name=name.name.lower(),
        rounds=None if until else rounds or name.rounds,
        until=until[0] if until else None,
        owner=until[1] if until else None,
        damage=name.damage if damage is None else str(damage),
        type=type or name.type,
        at=at or name.at,
        dice=name.dice if dice is None else dice,
        source=source,
    )
    if (at or type) and not status.damage:
        raise Refusal("`at=` and `type=` go with `damage=`.")
    if not table.library.get(Condition, name.name):
        for meant in matches(name.name, [c.name for c in table.library.all(Condition) if c.whole]):
            table.show(f"`{status.name}` is only a label. For the rule, type `{meant}` whole.")
        if not public and not table.secret and (words := sight.giveaways(fight, status.name)):
            status = replace(status, secret=True, giveaways=words)
            table.show(
                f"`{status.name}` names someone unseen, so it is secret until they appear. "
                "With `public=yes` the players see it now."
            )
    for one in who:
        if public:
            fight = fight.put(_made_public(fight[one], status.name))
        earlier = fight[one].status(status.name)
        is_secret = table.secret or status.secret or bool(earlier and earlier.secret)
        shown = replace(status, owner=status.owner or one, secret=is_secret)
        terms = status_terms_text(fight, shown)
        table.say(fight[one], f" gains {status.name}", terms and f" ({terms})", tone="note")
        fight = statuses.give(fight, table, one, status)
    return fight


def _made_public(who: C, name: str) -> C:
    opened = (replace(s, secret=False, giveaways=()) if s.name == name else s for s in who.statuses)
    return replace(who, statuses=tuple(opened))


def clear(fight: Fight[C], table: Table, *, who: Sequence[Id], name: str) -> Fight[C]:
    held = {one: _clearable(table, fight[one]) for one in who}
    names = list(dict.fromkeys(name for names in held.values() for name in names))
    if not matches(name, names):
        bearers = listed([fight[one].name for one in who], "or")
        raise Refusal(f"There is no `{name[:60]}` on {bearers}.{suggest(name, names)}")
    name = pick(name, names, "status")
    for one in who:
        if name in held[one]:
            table.say(fight[one], f": {name} is cleared", tone="good")
            fight = statuses.clear(fight, table, one, name)
    return fight


def _clearable(table: Table, who: C) -> list[str]:
    return [*(status.name for status in who.statuses), *table.ruleset.clearable(who)]


def _read_condition(scope: Scope, raw: str) -> Condition:
    """The system's own condition if three letters or more begin one; else a new name."""
    name = check_name(unquote(raw))
    library = scope.table.library
    if known := library.get(Condition, name):
        return known
    if '"' not in raw and len(fold(name)) >= 3:
        short = [c for c in library.all(Condition) if not c.whole]
        if found := [c for c in short if fold(c.name).startswith(fold(name))]:
            return pick(name, found, "condition", lambda condition: condition.name)
    return Condition(name=name)


def _read_until(scope: Scope, text: str) -> tuple[str, Id | None]:
    edge, colon, owner = text.partition(":")
    return pick(edge, ("start", "end"), "moment"), find_one(scope.fight, owner) if colon else None


def _read_type(scope: Scope, text: str) -> str:
    known = scope.table.ruleset.damage_types(scope.table)
    is_stray = not check_name(text)[0].isalpha() or is_exactly(scope.fight, text)
    if is_stray and text.lower() not in known:
        raise Refusal(f"`{text}` is left over: it is no type of damage. A list takes commas.")
    return scope.table.ruleset.damage_type(scope.table, check_name(text))


def _conditions(scope: Scope) -> list[Suggestion]:
    return [Suggestion(c.name.lower(), c.help) for c in scope.table.library.all(Condition)]


def _held(scope: Scope) -> list[str]:
    return [name for who in scope.fight for name in _clearable(scope.table, who)]


DAMAGE_TYPE = args.phrase(
    "type",
    "TYPE",
    _read_type,
    lambda scope: scope.table.ruleset.damage_types(scope.table),
)
_AMOUNT = (args.whos(), args.amount(), args.optional(DAMAGE_TYPE))
_UNTIL = args.value("until", "start|end[:WHO]", _read_until, lambda scope: ("start", "end"))

VERBS = (
    Verb("damage", damage, "Deal a number, or dice rolled once.", _AMOUNT, ("d",), "d b1,b2 1d6"),
    Verb("heal", heal, "Heal a number, or dice rolled once.", _AMOUNT, ("h",)),
    Verb(
        "status",
        give,
        "Give a status. Any name will do; the system's own carry their effects. "
        "`secret` keeps it from the players.",
        (
            args.whos(),
            replace(args.phrase("name", options=_conditions), read=_read_condition),
            args.optional(args.number("rounds", "ROUNDS", 1, limits.ROUNDS)),
            args.key("until", _UNTIL),
            args.key("damage", args.amount("damage")),
            args.key("type", DAMAGE_TYPE),
            args.key("at", args.one_of("at", "start", "end")),
            args.key("dice", args.number("dice", "±N", -limits.DICE, limits.DICE)),
            args.key("from", args.who("source")),
            args.key("public", args.one_of("public", "yes")),
        ),
        ("s",),
        "s oren poison 3 damage=1",
    ),
    Verb(
        "clear",
        clear,
        "Take a status off.",
        (args.whos(absent=True), args.phrase("name", options=_held)),
    ),
)
