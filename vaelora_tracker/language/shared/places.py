"""The verbs of places: `map`, `move` and `engage`."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import C, Fight, Id, Map
from vaelora_tracker.engine.order import is_nearby
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.report import field_lines
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, counted, fold
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.language import args, roles
from vaelora_tracker.language.tokens import quote, tokenize, unquote
from vaelora_tracker.language.verb import Completion, Scope, Suggestion, Verb

_CHAIN = re.compile(r'(?:[^",;]|"[^"]*"?)+')

OwnMove = Callable[..., Fight[Any]]
"""A system's move that goes to no zone: `move(fight, table, *, actor, text)`."""


def read_map(text: str) -> Map:
    """The chains of `gate yard tower, yard well`. Dashes and arrows between names are skipped."""
    chains = []
    for part in _CHAIN.findall(text):
        words = [unquote(token.raw).removeprefix("@") for token in tokenize(part)]
        if chain := tuple(word for word in words if any(map(str.isalnum, word))):
            chains.append(chain)
    if not chains:
        raise Malformed("Name the zones, as in `map gate yard tower, yard well`.")
    return tuple(chains)


def write_map(chains: Map) -> str:
    return ", ".join(" ".join(map(quote, chain)) for chain in chains)


def draw_map(fight: Fight[C], table: Table, *, text: str = "") -> Fight[C]:
    if not text:
        table.show(*field_lines(table.ruleset, fight))
        return fight
    if fold(text) == "none":
        if not fight.map:
            raise Illegal("There is no map to drop.")
        table.say("The map is dropped: every zone is one step from every other")
        return places.with_map(fight, ())
    fight = places.with_map(fight, read_map(text))
    table.say(f"Map: {', '.join(' – '.join(chain) for chain in fight.map)}")
    return fight


def move(
    fight: Fight[C], table: Table, *, actor: Id, text: str = "", own: OwnMove | None = None
) -> Fight[C]:
    words = [token.raw for token in tokenize(text, partial=True)]
    if named := [unquote(word)[1:] for word in words if unquote(word).startswith("@")]:
        return _go_to(fight, table, actor, _zone_meant(fight, table, text, named))
    if "away" in map(str.lower, words):
        if own and text[0].isdigit():
            return own(places.leave_melee(fight, table, actor), table, actor=actor, text=text)
        table.say(fight[actor], f" moves {text}")
        return table.ruleset.take_step(places.leave_melee(fight, table, actor), table, actor)
    if zone := _bare_zone(fight, words):
        return _go_to(fight, table, actor, zone)
    if own is None:
        raise Malformed("Move where? Type `move @ZONE`, or `move away` to leave a melee.")
    return own(fight, table, actor=actor, text=text)


def _zone_meant(fight: Fight[C], table: Table, text: str, named: Sequence[str]) -> str:
    if len(named) > 1:
        raise Malformed("Name one zone: `move` finds the way there.")
    if not fold(named[0]):
        raise Malformed("Name a zone, as in `move @ford`.")
    frame = table.chain.frame
    if frame and frame.is_draft:
        return ""
    if frame:
        return places.read_zone(fight, check_name(named[0]))
    whole = _bare_zone(fight, text.partition("@")[2].split())
    return whole or places.read_destination(fight, named[0])


def _bare_zone(fight: Fight[C], words: Sequence[str]) -> str:
    """The known zone that these words name in full, as in `move to the tower`."""
    while words:
        name = fold(unquote(" ".join(words)))
        if found := [zone for zone in places.zones(fight) if fold(zone) == name]:
            return found[0]
        words = words[1:] if words[0].lower() in ("to", "into", "the") else ()
    return ""


def _go_to(fight: Fight[C], table: Table, actor: Id, zone: str) -> Fight[C]:
    who = fight[actor]
    if zone and fold(zone) != fold(who.zone):
        return places.walk(fight, table, actor, zone)
    if table.chain.frames:
        return fight
    raise Illegal(f"{who.name} is in {who.zone} already. `move away` leaves a melee.")


def engage(
    fight: Fight[C], table: Table, *, who: Sequence[Id], others: Sequence[Id] | None = None
) -> Fight[C]:
    if others is None:
        if table.actor is None:
            raise Malformed("Engage with whom? Usage: engage WHO WHO|none")
        who, others = (table.actor,), who
    for one in who:
        if not others:
            table.say(fight[one], " is engaged with nobody")
            fight = places.part(fight, one)
        for other in others:
            if not (table.chain.frame and table.chain.frame.is_draft):
                _check_may_engage(fight, table, fight[one], fight[other])
                table.say(fight[one], " is engaged with ", fight[other])
                fight = places.join(fight, one, other)
    return fight


def _check_may_engage(fight: Fight[C], table: Table, one: C, other: C) -> None:
    if one.id == other.id:
        raise Illegal("Name two different combatants.")
    for who in (one, other):
        if who.out or table.ruleset.is_down(who):
            raise Illegal(f"{who.name} is {'out' if who.out else 'down'}, and so in no melee.")
    if not is_nearby(one, other):
        zone = other.zone and quote(other.zone)
        raise places.OutOfReach(
            f"{one.name} is in {places.zone_name(one.zone)}, and {other.name} is in "
            f"{places.zone_name(other.zone)}. `set {one.tag} zone={zone}` brings them together."
        )


def _read_others(scope: Scope, raw: str) -> tuple[Id, ...]:
    return () if fold(raw) == "none" else roles.find(scope, raw)


def _complete_move(scope: Scope, text: str) -> Completion:
    fight, actor = scope.fight, scope.table.actor or scope.fight.active
    options = [Suggestion(places.zone_word(zone)) for zone in places.zones(fight)]
    if actor is not None and actor in fight:
        ways = {zone: places.path(fight, fight[actor].zone, zone) for zone in places.zones(fight)}
        steps = sorted(
            (len(way), place, zone) for place, (zone, way) in enumerate(ways.items()) if way
        )
        options = [Suggestion(places.zone_word(zone), counted(n, "step")) for n, _, zone in steps]
        if fight[actor].engaged:
            options.append(Suggestion("away", "Leave the melee"))
    typed = text.rpartition(" ")[2]
    wanted = fold(unquote(typed).removeprefix("@"))
    found = [one for one in options if fold(unquote(one.text).lstrip("@")).startswith(wanted)]
    return Completion(len(text) - len(typed), found)


def _as_typed(scope: Scope, raw: str) -> str:
    return raw


_MOVE_HELP = "`@ZONE` goes there by as many steps as it takes, and `away` leaves a melee."


def move_verb(own: OwnMove | None = None, help: str = "", aliases: tuple[str, ...] = ()) -> Verb:
    """The verb `move`. A system's `own` move gets the lines that name no zone."""
    where = args.text(shown="@ZONE|away|TEXT" if own else "@ZONE|away")
    return Verb(
        "move",
        partial(move, own=own),
        f"{help or 'Move.'} {_MOVE_HELP}",
        (replace(where, read=_as_typed, optional=bool(own), complete=_complete_move),),
        aliases,
        acts=True,
    )


VERBS = (
    Verb(
        "map",
        draw_map,
        "Say which zones touch: each chain links neighbours. Alone, show the field; `none` drops "
        "the map.",
        (replace(args.text(shown="ZONE ZONE…, …"), read=_as_typed, optional=True),),
        example="map gate yard tower, yard well",
    ),
    move_verb(),
    Verb(
        "engage",
        engage,
        "Correct who is in melee with whom. Attacks and moves keep this up by themselves.",
        (
            args.whos(),
            replace(args.whos("others"), shown="WHO|none", read=_read_others, optional=True),
        ),
    ),
)
