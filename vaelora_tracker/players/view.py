"""What the players are shown, as a value. Its fields are the allow-list, and its JSON."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Combatant, Fight, Id, Side
from vaelora_tracker.engine.order import order
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.rows import RowTone
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sight import number_of
from vaelora_tracker.players.past import RecentSteps
from vaelora_tracker.players.rolls import PublicRoll, latest_rolls, public_rolls
from vaelora_tracker.players.sight import shown_names, whose_turn
from vaelora_tracker.players.turn import public_stop, up_next
from vaelora_tracker.powers import counters
from vaelora_tracker.powers.display import powers_of
from vaelora_tracker.storage.saves.save import Save

Turn = Literal["up", "next", ""]


class Supply(Struct, frozen=True, kw_only=True):
    """Something that a player keeps count of, such as mana."""

    label: str
    value: str


class OwnPower(Struct, frozen=True, kw_only=True):
    name: str
    ready: bool
    state: str
    """What is left of it, or when it comes ready."""


class PublicCombatant(Struct, frozen=True, kw_only=True):
    """A combatant in sight. A foe has nothing from `track` on."""

    name: str
    side: Side
    ordered: bool
    """Whether they have a place in the order."""
    turn: Turn
    tone: RowTone
    state: str
    kind: str
    """The name without its number."""
    zone: str = ""
    engaged: tuple[str, ...] = ()
    """The names of those with whom they are in melee."""
    track: str = ""
    figures: str = ""
    measure: str = ""
    """What `figures` counts."""
    statuses: tuple[str, ...] = ()
    supplies: tuple[Supply, ...] = ()
    powers: tuple[OwnPower, ...] = ()
    rolls: tuple[PublicRoll, ...] = ()
    """A player character's own latest, however many others have rolled since."""


class Marker(Struct, frozen=True, kw_only=True):
    """Someone on the field, or several foes of a kind, as in `Rat #1 #3`."""

    name: str
    side: Side
    turn: Turn
    is_down: bool


class PublicZone(Struct, frozen=True, kw_only=True):
    name: str
    links: tuple[str, ...]
    """The zones that touch it, if there is a map."""
    melees: tuple[tuple[Marker, ...], ...]
    others: tuple[Marker, ...]


class View(Struct, frozen=True, kw_only=True):
    ruleset: str = ""
    round: int = 0
    phase: str = "setup"
    phase_title: str = ""
    """Empty in a game whose rounds have only turns."""
    over: bool = False
    """A fight has ended, and no foe of the next is in sight."""
    active: str | None = None
    next: str | None = None
    combatants: tuple[PublicCombatant, ...] = ()
    """In the order, and then those who have no place in it."""
    zones: tuple[PublicZone, ...] = ()
    """The field, in a fight that has more than one zone."""
    rolls: tuple[PublicRoll, ...] = ()
    stale: bool = False
    """The save cannot be read, or is behind the GM's fight. This is how it last stood."""


def _figure(
    ruleset: Ruleset[Any], seen: Fight[Any], who: Combatant, names: Mapping[Id, str], turn: Turn
) -> PublicCombatant:
    name = names[who.id]
    figure = PublicCombatant(
        name=name,
        side=who.side,
        ordered=ruleset.initiative(seen, who) is not None,
        turn=turn,
        tone="down" if ruleset.is_down(who) else "well",
        state=ruleset.glance(seen, who),
        kind=who.base_name if number_of(who) else name,
        zone=who.zone if seen.running else "",
        engaged=tuple(names[one.id] for one in places.engaged(ruleset, seen, who)),
    )
    if not who.in_party:
        return figure
    row = ruleset.row(seen, who)
    flags = {
        "away": who.out,
        "surprised": who.surprised,
        "delaying": who.id in seen.waiting and turn != "up",
        "readied": who.readied,
    }
    supplies, powers = list(row.supplies), []
    if who.side == "pc":  # An ally's powers and counters are the GM's.
        supplies += [(key.capitalize(), counters.figures(one)) for key, one in who.counters.items()]
        powers = list(powers_of(who))
    return replace(
        figure,
        tone=row.tone,
        state=row.state,
        track=row.track,
        figures=row.figures,
        measure=row.measure,
        supplies=tuple(Supply(label=label, value=value) for label, value in supplies),
        powers=tuple(
            OwnPower(name=one.name, ready=not one.why_unready, state=one.state) for one in powers
        ),
        statuses=(
            *(flag for flag, holds in flags.items() if holds),
            *map(ruleset.status_label, who.statuses),
        ),
    )


def _markers(some: Iterable[PublicCombatant]) -> tuple[Marker, ...]:
    groups: dict[object, list[PublicCombatant]] = {}
    for who in some:
        is_numbered = who.side == "foe" and who.name != who.kind
        groups.setdefault((who.kind, who.turn) if is_numbered else id(who), []).append(who)
    markers = []
    for first, *others in groups.values():
        numbers = (who.name.removeprefix(who.kind).replace(" ", " #") for who in (first, *others))
        name = first.kind + "".join(numbers) if others else first.name
        is_down = first.tone == "down"
        markers.append(Marker(name=name, side=first.side, turn=first.turn, is_down=is_down))
    return tuple(markers)


def _field(
    ruleset: Ruleset[Any], seen: Fight[Any], figures: Mapping[Id, PublicCombatant]
) -> tuple[PublicZone, ...]:
    """Return the zones with those who are still in the fight. Before `start` they are the GM's."""

    def markers(some: Iterable[Combatant]) -> tuple[Marker, ...]:
        return _markers([figures[who.id] for who in some])

    there = [who for who in seen.present if who.in_party or not ruleset.is_down(who)]
    zones = places.field(ruleset, seen, there) if seen.running else []
    return tuple(
        PublicZone(
            name=zone.name,
            links=tuple(zone.neighbours),
            melees=tuple(map(markers, zone.melees)),
            others=markers(zone.others),
        )
        for zone in zones
        if len(zones) > 1
    )


def view_of(save: Save, past: RecentSteps | None = None) -> View:
    ruleset, fight, past = save.system.ruleset, save.fight, past or RecentSteps()
    names = shown_names(fight)
    seen = public_stop(ruleset, fight, past.of(save))
    coming = up_next(ruleset, seen)
    turns: dict[Id, Turn] = dict.fromkeys(whose_turn(seen), "up")
    if isinstance(coming, Combatant):
        turns[coming.id], coming = "next", names[coming.id]
    everyone = {c.id: c for c in order(ruleset, seen)}
    everyone |= {c.id: c for c in sorted(seen, key=lambda c: not c.in_party)}
    figures = {}
    for who in everyone.values():
        figure = _figure(ruleset, seen, who, names, turns.get(who.id, ""))
        own = latest_rolls(save, past, names, who.id) if who.side == "pc" else ()
        figures[who.id] = replace(figure, rolls=own)
    return View(
        ruleset=ruleset.name,
        round=seen.round,
        phase=seen.phase,
        phase_title=ruleset.phases.get(seen.phase, "") if len(ruleset.phases) > 1 else "",
        over=bool(seen.number) and not seen.running and all(who.in_party for who in seen),
        active=None if seen.active is None else names[seen.active],
        next=coming,
        combatants=tuple(figures.values()),
        zones=_field(ruleset, seen, figures),
        rolls=public_rolls(save, past, names),
    )
