"""What the players are shown, as a value. Its fields are the allow-list, and its JSON."""

from typing import Any, Literal

from msgspec import Struct

from vaelora_tracker.engine.fight import Combatant, Fight, Id, Side
from vaelora_tracker.engine.order import order
from vaelora_tracker.engine.rows import RowTone
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sight import number_of
from vaelora_tracker.players.past import Past
from vaelora_tracker.players.rolls import PublicRoll, public_rolls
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


class Figure(Struct, frozen=True, kw_only=True):
    """Someone in sight. A foe has a state and nothing after it."""

    name: str
    side: Side
    ordered: bool
    """Whether they have a place in the order."""
    turn: Turn
    tone: RowTone
    state: str
    kind: str
    """The name without its number."""
    track: str = ""
    figures: str = ""
    measure: str = ""
    """What `figures` counts."""
    statuses: tuple[str, ...] = ()
    supplies: tuple[Supply, ...] = ()
    powers: tuple[OwnPower, ...] = ()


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
    combatants: tuple[Figure, ...] = ()
    """In the order, and then those who have no place in it."""
    rolls: tuple[PublicRoll, ...] = ()
    stale: bool = False
    """The save cannot be read just now, and this is how it last stood."""


def _figure(
    ruleset: Ruleset[Any], seen: Fight[Any], who: Combatant, name: str, turn: Turn
) -> Figure:
    ordered = ruleset.initiative(seen, who) is not None
    kind = who.base_name if number_of(who) else name
    if not who.in_party:
        tone: RowTone = "down" if ruleset.is_down(who) else "well"
        word = ruleset.glance(seen, who)
        return Figure(
            name=name, side="foe", ordered=ordered, turn=turn, tone=tone, state=word, kind=kind
        )
    row = ruleset.row(seen, who)
    counted = ((name.capitalize(), counters.figures(one)) for name, one in who.counters.items())
    supplies = (*row.supplies, *counted)
    flags = {
        "away": who.out,
        "surprised": who.surprised,
        "delaying": who.id in seen.waiting and turn != "up",
        "readied": who.readied,
    }
    return Figure(
        name=name,
        side=who.side,
        ordered=ordered,
        turn=turn,
        tone=row.tone,
        state=row.state,
        kind=kind,
        track=row.track,
        figures=row.figures,
        measure=row.measure,
        supplies=tuple(Supply(label=label, value=value) for label, value in supplies),
        powers=tuple(
            OwnPower(name=one.name, ready=not one.why_unready, state=one.state)
            for one in powers_of(who)
        ),
        statuses=(
            *(flag for flag, holds in flags.items() if holds),
            *map(ruleset.status_label, who.statuses),
        ),
    )


def view_of(save: Save, past: Past | None = None) -> View:
    ruleset, fight, past = save.system.ruleset, save.fight, past or Past()
    names = shown_names(fight)
    seen = public_stop(ruleset, fight, past.of(save))
    coming = up_next(ruleset, seen)
    turns: dict[Id, Turn] = dict.fromkeys(whose_turn(seen), "up")
    if isinstance(coming, Combatant):
        turns[coming.id], coming = "next", names[coming.id]
    everyone = {c.id: c for c in order(ruleset, seen)}
    everyone |= {c.id: c for c in sorted(seen, key=lambda c: not c.in_party)}
    return View(
        ruleset=ruleset.name,
        round=seen.round,
        phase=seen.phase,
        phase_title=ruleset.phases.get(seen.phase, "") if len(ruleset.phases) > 1 else "",
        over=bool(seen.number) and not seen.running and all(who.in_party for who in seen),
        active=None if seen.active is None else names[seen.active],
        next=coming,
        combatants=tuple(
            _figure(ruleset, seen, who, names[who.id], turns.get(who.id, ""))
            for who in everyone.values()
        ),
        rolls=public_rolls(save, past, names),
    )
