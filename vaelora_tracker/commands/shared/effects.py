"""Giving and clearing statuses."""

from collections.abc import Sequence

from vaelora_tracker import limits
from vaelora_tracker.commands import args
from vaelora_tracker.commands.amounts import DAMAGE_TYPE
from vaelora_tracker.commands.names import find_one
from vaelora_tracker.commands.status_wording import Wording, read_wording, split_list
from vaelora_tracker.commands.verb import Scope, Suggestion, Verb
from vaelora_tracker.core import sight, statuses
from vaelora_tracker.core.fight import C, Edge, Fight, Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.library import Condition
from vaelora_tracker.core.report import status_terms_text
from vaelora_tracker.core.requests import Roll
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import listed, matches, pick, suggest
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.errors import Malformed, Unknown


def give(
    fight: Fight[C],
    table: Table,
    *,
    who: Sequence[Id],
    name: Wording,
    until: tuple[Edge, Id | None] | None = None,
    damage: Expr | None = None,
    type: str = "",
    at: Edge | None = None,
    dice: int | None = None,
    source: Id | None = None,
    public: str = "",
) -> Fight[C]:
    if (until and name.until) or (damage is not None and name.damage is not None):
        raise Malformed(f"`{'until' if until and name.until else 'damage'}` is given twice.")
    until = until or name.until
    damage = name.damage if damage is None else damage
    if until and name.rounds is not None:
        raise Malformed("A status lasts for some rounds or `until=` a turn, not both.")
    rounds = None if name.rounds is None else _count_rounds(table, name.rounds)
    for condition in name.conditions:
        status = Status(
            name=condition.name.lower(),
            rounds=None if until else rounds or condition.rounds,
            until=until[0] if until else None,
            owner=until[1] if until else None,
            damage=condition.damage if damage is None else str(damage),
            type=type or name.type or condition.type,
            at=at or condition.at,
            dice=condition.dice if dice is None else dice,
            source=source,
        )
        if (at or type) and not status.damage:
            raise Malformed("`at=` and `type=` go with `damage=`.")
        if not table.library.get(Condition, status.name):
            status = _as_label(fight, table, status, is_public=bool(public))
        for one in who:
            if public:
                fight = fight.put(_made_public(fight[one], status.name))
            is_begun = name.counts_this_turn and fight.active == (status.owner or one)
            fight = _give(fight, table, one, replace(status, begun=is_begun))
    return fight


def _count_rounds(table: Table, rounds: Expr) -> int:
    if not rounds.groups:
        return rounds.modifier
    request = Roll(who=None, kind="duration", says=("Rounds",), expr=rounds, by_app=True)
    return min(max(table.roll(request).value, 1), limits.ROUNDS)


def _as_label(fight: Fight[C], table: Table, status: Status, *, is_public: bool) -> Status:
    for meant in matches(status.name, [c.name for c in table.library.all(Condition) if c.whole]):
        table.show(f"`{status.name}` is only a label. For the rule, type `{meant}` whole.")
    if is_public or table.secret or not (words := sight.giveaways(fight, status.name)):
        return status
    table.show(
        f"`{status.name}` names someone unseen, so it is secret until they appear. "
        "With `public=yes` the players see it now."
    )
    return replace(status, secret=True, giveaways=words)


def _give(fight: Fight[C], table: Table, who: Id, status: Status) -> Fight[C]:
    earlier = fight[who].status(status.name)
    is_secret = table.secret or status.secret or bool(earlier and earlier.secret)
    terms = status_terms_text(fight, replace(status, owner=status.owner or who, secret=is_secret))
    # The log itself marks the lines of a secret command.
    terms = terms.removesuffix("secret").rstrip(", ") if table.secret else terms
    table.say(fight[who], f" gains {status.name}", terms and f" ({terms})", tone="note")
    return statuses.give(fight, table, who, status)


def _made_public(who: C, name: str) -> C:
    opened = (replace(s, secret=False, giveaways=()) if s.name == name else s for s in who.statuses)
    return replace(who, statuses=tuple(opened))


def clear(fight: Fight[C], table: Table, *, who: Sequence[Id], name: str) -> Fight[C]:
    held = {one: _clearable(table, fight[one]) for one in who}
    names = list(dict.fromkeys(name for names in held.values() for name in names))
    parts = split_list(name)
    is_list = not matches(name, names) and parts and all(matches(part, names) for part in parts)
    if not is_list and not matches(name, names):
        bearers = listed([fight[one].name for one in who], "or")
        raise Unknown(f"There is no `{name[:60]}` on {bearers}.{suggest(name, names)}")
    for cleared in dict.fromkeys(pick(w, names, "status") for w in (parts if is_list else [name])):
        for one in who:
            if cleared in held[one]:
                table.say(fight[one], f": {cleared} is cleared", tone="good")
                fight = statuses.clear(fight, table, one, cleared)
    return fight


def _clearable(table: Table, who: C) -> list[str]:
    return [*(status.name for status in who.statuses), *table.ruleset.clearable(who)]


def _read_until(scope: Scope, text: str) -> tuple[str, Id | None]:
    edge, colon, owner = text.partition(":")
    return pick(edge, ("start", "end"), "moment"), find_one(scope.fight, owner) if colon else None


def _conditions(scope: Scope) -> list[Suggestion]:
    return [Suggestion(c.name.lower(), c.help) for c in scope.table.library.all(Condition)]


def _held(scope: Scope) -> list[str]:
    return [name for who in scope.fight for name in _clearable(scope.table, who)]


_UNTIL = args.value("until", "start|end[:WHO]", _read_until, lambda scope: ("start", "end"))

VERBS = (
    Verb(
        "status",
        give,
        "Give a status. Any name will do; the system's own carry their effects. "
        "`secret` keeps it from the players.",
        (
            args.whos(),
            args.words("name", "NAME [ROUNDS]", read_wording, _conditions),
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
