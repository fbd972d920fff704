"""Giving and clearing statuses."""

from collections.abc import Mapping, Sequence

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.engine import roster, sheet_changes, sight, status_keys, statuses
from vaelora_tracker.engine.fight import SCENE, Beat, C, Edge, Fight, Id, Status
from vaelora_tracker.engine.library import Condition, Creature
from vaelora_tracker.engine.order import is_nearby
from vaelora_tracker.engine.places import APART
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.report import status_terms_text
from vaelora_tracker.engine.requests import Choice, Option, Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import listed, matches, pick, read_list, suggest
from vaelora_tracker.errors import Illegal, Malformed, Unknown
from vaelora_tracker.language import args, roles
from vaelora_tracker.language.amounts import DAMAGE_TYPE
from vaelora_tracker.language.status_wording import Wording, read_wording, split_list
from vaelora_tracker.language.verb import Scope, Suggestion, Verb

Until = tuple[tuple[Edge, Id | None] | None, str]
"""The edge of a turn and whose it is, and whatever else ends a status."""


def give(
    fight: Fight[C],
    table: Table,
    *,
    who: Sequence[Id],
    name: Wording,
    sheet: Mapping[str, str],
    until: Until | None = None,
    damage: Expr | None = None,
    type: str = "",
    at: Beat | None = None,
    dice: int | None = None,
    source: Id | None = None,
    public: str = "",
) -> Fight[C]:
    if name.clears:
        if sheet or any(key is not None for key in (until, damage, at, dice, source)):
            raise Malformed("A minus takes a status off, so no key goes with it.")
        return clear(fight, table, who=who, name=name.clears)
    edge, ends = until or (None, "")
    if (edge and name.until) or (damage is not None and name.damage is not None):
        raise Malformed(f"`{'until' if edge and name.until else 'damage'}` is given twice.")
    edge = edge or name.until
    damage = name.damage if damage is None else damage
    if edge and name.rounds is not None:
        raise Malformed("A status lasts for some rounds or `until=` a turn, not both.")
    rounds = None if name.rounds is None else _count_rounds(table, name.rounds)
    for condition in name.conditions:
        usual = status_keys.status_of(table, condition)
        status = replace(
            usual,
            rounds=None if edge else rounds or usual.rounds,
            until=edge[0] if edge else None if rounds else usual.until,
            owner=edge[1] if edge else None,
            damage=usual.damage if damage is None else str(damage),
            type=type or name.type or usual.type,
            at=at or usual.at,
            dice=usual.dice if dice is None else dice,
            source=source,
        )
        status = _with_keys(table, status_keys.with_endings(status, f"{ends},{name.ends}"), sheet)
        status = table.ruleset.shape_status(table, status)
        if (at or type) and not (status.damage or status.heal):
            raise Malformed("`at=` and `type=` go with `damage=` or `heal=`.")
        if not table.library.get(Condition, status.name):
            status = _as_label(fight, table, status, is_public=bool(public))
        for one in who:
            if public:
                fight = fight.put(_made_public(fight[one], status.name))
            is_begun = name.counts_this_turn and fight.active == (status.owner or one)
            fight = _give(fight, table, one, replace(status, begun=is_begun))
    return fight


def _with_keys(table: Table, status: Status, keys: Mapping[str, str]) -> Status:
    lent = {key: text for key, text in keys.items() if key.lower().startswith("power.")}
    if lent:
        powers = roster.build(table, Creature(name=status.name, sheet=lent)).powers
        keys = {**keys, **dict(zip(lent, powers.values(), strict=False))}
    return status_keys.with_keys(table, status, keys)


def _with_giver(fight: Fight[C], table: Table, who: Id, status: Status) -> Status:
    """The status with its giver, and with whoever's concentration keeps it up."""
    frame = table.chain.frame
    needs_giver = status.at == "giver" or "giverfalls" in status.ends or APART in status.ends
    if frame is None:
        if status.source is None and needs_giver:
            if table.actor is None:
                raise Malformed(f"Who gives {status.name}? Say so with `from=WHO`.")
            status = replace(status, source=table.actor)
        if APART in status.ends and not is_nearby(giver := fight[status.source or 0], fight[who]):
            raise Illegal(
                f"{status.name} would end at once: {fight[who].name} is not in the zone of its "
                f"giver, {giver.name}. `from=WHO` names another."
            )
        return status
    if frame.owner not in fight or frame.owner == SCENE:
        return status
    is_hostile = fight[frame.owner].in_party != fight[who].in_party
    if status.source is None and (is_hostile or needs_giver):
        status = replace(status, source=frame.owner)
    return replace(status, held_by=frame.owner) if frame.concentrates else status


def _check_tests(fight: Fight[C], table: Table, who: Id, status: Status) -> None:
    """Try each repeated save as far as its roll, so that a slip shows now and not at every turn."""
    for test, _, difficulty in [end.rpartition(":") for end in status.ends if ":" in end]:
        table.ruleset.powers.try_test(fight, table, who, test, int(difficulty))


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
    status = _with_giver(fight, table, who, status)
    sheet_changes.try_on(table, fight[who], status)
    _check_tests(fight, table, who, status)
    earlier = fight[who].status(status.name)
    is_secret = table.secret or status.secret or bool(earlier and earlier.secret)
    terms = status_terms_text(fight, replace(status, owner=status.owner or who, secret=is_secret))
    # The log itself marks the lines of a secret command.
    terms = terms.removesuffix("secret").rstrip(", ") if table.secret else terms
    name = f"{status.name} {status.count}" if status.count else status.name
    table.say(fight[who], f" gains {name}", terms and f" ({terms})", tone="note")
    return statuses.give(fight, table, who, status)


def _made_public(who: C, name: str) -> C:
    opened = (replace(s, secret=False, giveaways=()) if s.name == name else s for s in who.statuses)
    return replace(who, statuses=tuple(opened))


def clear(fight: Fight[C], table: Table, *, who: Sequence[Id], name: str) -> Fight[C]:
    held = {one: _clearable(table, fight[one]) for one in who}
    names = list(dict.fromkeys(name for names in held.values() for name in names))
    if table.chain.frames and not matches(name, names):
        return _clear_in_power(fight, table, held, name)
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


def _clear_in_power(
    fight: Fight[C], table: Table, held: Mapping[Id, Sequence[str]], name: str
) -> Fight[C]:
    """A power clears what is there, and `any` asks which."""
    for who in held:
        own = list(dict.fromkeys(status.name for status in fight[who].statuses))
        names = [found for word in split_list(name) for found in matches(word, own)]
        if name.lower() == "any" and own:
            text = f"Clear which of {fight[who].name}'s statuses?"
            names = [table.ask(Choice(text=text, options=list(map(Option, own)), default=own[0]))]
        for cleared in names:
            table.say(fight[who], f": {cleared} is cleared", tone="good")
            fight = statuses.clear(fight, table, who, cleared)
    return fight


def _clearable(table: Table, who: C) -> list[str]:
    return [*(status.name for status in who.statuses), *table.ruleset.clearable(who)]


def _read_until(scope: Scope, text: str) -> Until:
    edge: tuple[Edge, Id | None] | None = None
    ends = []
    for item in read_list(text):
        word, colon, owner = item.partition(":")
        if (meant := matches(word, ("start", "end"))) and (
            not colon or roles.is_anyone(scope.fight, owner) or not owner.isdigit()
        ):
            edge = (
                "start" if meant == ["start"] else "end",
                roles.find_one(scope, owner) if colon else None,
            )
        else:
            ends.append(item)
    return edge, ",".join(ends)


def _conditions(scope: Scope) -> list[Suggestion]:
    return [Suggestion(c.name.lower(), c.help) for c in scope.table.library.all(Condition)]


def _held(scope: Scope) -> list[str]:
    return [name for who in scope.fight for name in _clearable(scope.table, who)]


def _effect_keys(scope: Scope) -> list[Suggestion]:
    keys = (*scope.table.ruleset.status_keys, *status_keys.OWN_KEYS)
    return [Suggestion(f"{key}=", "`help status keys` explains it") for key in keys]


_DURATION = r"\+?[0-9].*|for|until|till?"
_UNTIL = args.value(
    "until",
    "start|end[:WHO]|used|round|fight|TEST:N",
    _read_until,
    lambda scope: ("start", "end", *status_keys.ENDINGS),
)

VERBS = (
    Verb(
        "status",
        give,
        "Give a status. Any name will do; the system's own carry their effects, and keys such as "
        "`attack=+2` or `ac=-1` give any status some. "
        "`secret` keeps it from the players, and `-NAME` takes it off.",
        (
            args.targets(),
            args.words("name", "NAME [ROUNDS]", read_wording, _conditions, resumes=_DURATION),
            args.key("until", _UNTIL),
            args.key("damage", args.amount("damage")),
            args.key("type", DAMAGE_TYPE),
            args.key("at", args.one_of("at", *status_keys.BEATS)),
            args.key("dice", args.number("dice", "±N", -limits.DICE, limits.DICE)),
            args.key("from", args.who("source")),
            args.key("public", args.one_of("public", "yes")),
            replace(args.sheet(), options=_effect_keys),
        ),
        ("s",),
        "s oren poison 3 damage=1",
    ),
    Verb(
        "clear",
        clear,
        "Take a status off.",
        (args.whos(absent=True), args.phrase("name", options=_held)),
        effect="helps",
        sentence="{who} {be} rid of {what}",
    ),
)
