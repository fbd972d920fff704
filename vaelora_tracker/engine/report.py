"""The fight in plain words and plain data, for every face."""

from collections.abc import Sequence
from typing import Any, Protocol

from vaelora_tracker.engine import places
from vaelora_tracker.engine.effect_words import effects_in_words, ending_in_words
from vaelora_tracker.engine.events import Thrown
from vaelora_tracker.engine.fight import SCENE, TURNS, C, Combatant, Fight, Status
from vaelora_tracker.engine.library import Condition, Library
from vaelora_tracker.engine.order import order
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import counted, listed, signed


class Progress(Protocol):
    """Tells how slow work is going. `done` is from 0 to 1, if that is known."""

    def __call__(self, text: str, done: float | None = None) -> None: ...


def state_json(ruleset: Ruleset[C], fight: Fight[C]) -> dict[str, Any]:
    return {
        "ruleset": ruleset.name,
        "round": fight.round,
        "phase": fight.phase,
        "active": None if fight.active is None else fight[fight.active].name,
        "order": [c.name for c in order(ruleset, fight)],
        "combatants": [combatant_json(ruleset, fight, c) for c in fight],
        "map": [list(pair) for pair in places.links(fight)],
        "scene": ruleset.powers.facts(fight.scene),
    }


def combatant_json(ruleset: Ruleset[C], fight: Fight[C], who: C) -> dict[str, Any]:
    return {
        "name": who.name,
        "tag": who.tag,
        "side": who.side,
        "hidden": who.hidden,
        "out": bool(who.out),
        "zone": who.zone,
        "engaged": [fight[other].name for other in who.engaged],
        "initiative": ruleset.initiative(fight, who),
        **own_facts(ruleset, fight, who),
        "statuses": list(map(_status_json, who.statuses)),
        **ruleset.powers.facts(who),
    }


def own_facts(ruleset: Ruleset[C], fight: Fight[C], who: C) -> dict[str, object]:
    """The system's JSON keys: those that its sheet declares, and those that it derives."""
    facts: dict[str, object] = {}
    for field in ruleset.fields:
        if field.facts and isinstance(who, field.of):
            facts |= field.facts(who)
    return facts | ruleset.facts(fight, who)


def _status_json(status: Status) -> dict[str, Any]:
    data = {"name": status.name, "rounds": status.rounds}
    return {**data, "value": status.count} if status.count else data


def roll_json(roll: Thrown) -> dict[str, Any]:
    data = {
        "who": roll.who and roll.who.name,
        "dice": roll.dice,
        "faces": None if roll.faces is None else list(roll.faces),
        "successes": roll.successes,
        "total": roll.total,
    }
    return {**data, "outcome": roll.outcome} if roll.outcome else data


def status_terms_text(fight: Fight[C], status: Status) -> str:
    """How long a status lasts and what it does."""
    parts = []
    if status.rounds is not None:
        parts.append(counted(status.rounds, "round"))
    if status.until and status.owner is not None and status.owner in fight:
        turn = "turn" if status.begun else "next turn"
        parts.append(f"until the {status.until} of {fight[status.owner].name}'s {turn}")
    parts += map(ending_in_words, status.ends)
    dice = signed(status.dice) if status.dice else ""
    keys = {"damage": status.damage, "heal": status.heal, "dice": dice, "type": status.type}
    keys = {key: text for key, text in keys.items() if text}
    parts += effects_in_words({**keys, "at": status.at, **status.effects})
    parts += [f"has {name}" for name in status.powers]
    if status.holds:
        parts.append(f"on {status.holds}")
    if status.source is not None and status.source in fight:
        parts.append(f"from {fight[status.source].name}")
    if status.secret:
        parts.append("secret")
    return ", ".join(parts)


def labels(ruleset: Ruleset[C], fight: Fight[C], who: C) -> list[str]:
    """Statuses, and the passing states that all systems share, for the GM's roster."""
    flags = {
        f"out: {who.out}": who.out,
        "hidden": who.hidden,
        "surprised": who.surprised,
        "delaying": who.id in fight.waiting,
        "readied": who.readied,
    }
    return [
        *(label for label, holds in flags.items() if holds),
        *(ruleset.status_label(status) for status in who.statuses),
    ]


def urgency(library: Library, status: Status) -> int:
    """0 if it does harm, 1 if it changes rolls or turns, and 2 if it is only the GM's label."""
    has_rules = status.dice or status.effects or status.powers or status.heal or status.holds
    return 0 if status.damage else 1 if has_rules or library.get(Condition, status.name) else 2


def is_gone(ruleset: Ruleset[C], fight: Fight[C], who: C) -> bool:
    """Whether they are absent or beaten. The party's fallen and dying foes still need watching."""
    is_beaten = not who.in_party and ruleset.is_down(who) and not ruleset.is_dying(who)
    return bool(who.out or is_beaten) and who.id != fight.active


def sheet_title(who: Combatant) -> str:
    return who.name if who.id == SCENE else f"{who.name} ({who.tag}, {who.side})"


def own_rows(ruleset: Ruleset[C], fight: Fight[C], who: C) -> list[tuple[str, str]]:
    """The system's rows: its tracks, then what it derives, then the rest of what it declares.

    A derived row takes the place of a declared one with the same label.
    """
    tracks: list[tuple[str, str]] = []
    others: list[tuple[str, str]] = []
    for field in ruleset.fields:
        if field.rows and isinstance(who, field.of):
            (tracks if field.in_status else others).extend(field.rows(who))
    derived = ruleset.sheet(fight, who)
    texts, first = dict(derived), dict(tracks)
    rows = [
        *((label, texts.get(label, text)) for label, text in tracks),
        *(row for row in derived if row[0] not in first),
        *(row for row in others if row[0] not in texts),
    ]
    return [(label, text) for label, text in rows if text]


def sheet_rows(
    ruleset: Ruleset[C], fight: Fight[C], who: Any, *, brief: bool = False
) -> list[tuple[str, str]]:
    """A sheet's labels and values: health and place first, and powers last.

    `who` may be the scene, which has only powers and counters. With `brief`, a power is one line.
    """
    powers = ruleset.powers.brief_rows(who) if brief else ruleset.powers.sheet_rows(who)
    if who.id == SCENE:
        return powers
    rows = own_rows(ruleset, fight, who)
    if place := place_text(fight, who):
        rows.insert(1, ("Place", place))
    for status in who.statuses:
        terms = status_terms_text(fight, status)
        rows.append(
            ("Status", f"{status.name} ({terms})" if terms else ruleset.status_label(status))
        )
    rows += powers
    extras = (("Out", who.out), ("Readied", who.readied), ("Note", who.note))
    return rows + [(label, text) for label, text in extras if text]


def place_text(fight: Fight[C], who: C) -> str:
    """Their zone and their melee, as in `in gate, engaged with Orc`; empty if they have neither."""
    others = listed([fight[other].name for other in who.engaged if other in fight])
    parts = (who.zone and f"in {who.zone}", others and f"engaged with {others}")
    return ", ".join(filter(None, parts))


def field_lines(ruleset: Ruleset[C], fight: Fight[C]) -> list[str]:
    """The zones, their links, and the melees within them, as `map` draws them."""
    lines = [" ── ".join(chain) for chain in fight.map if chain[1:]]
    if not places.has_zones(fight):
        lines.append("Nobody has a zone. `map gate yard` or `set WHO zone=gate` gives them one.")
    elif not fight.map:
        lines.append("There is no map, so each zone is one step from every other.")
    for zone in places.field(ruleset, fight, fight.present):
        title = places.zone_name(zone.name)
        if fight.map:
            title += f" (to {', '.join(zone.neighbours)})" if zone.neighbours else " (no way in)"
        lines.append(f"{title}:" if zone.melees or zone.others else f"{title}: empty")
        lines += [f"  {_melee_text(melee)}" for melee in zone.melees]
        names = [f"{c.name} (down)" if ruleset.is_down(c) else c.name for c in zone.others]
        if names:
            lines.append(f"  {', '.join(names)}")
    return lines


def _melee_text(melee: Sequence[Combatant]) -> str:
    sides = ([who.name for who in melee if who.in_party == party] for party in (True, False))
    return " × ".join(", ".join(side) for side in sides if side) + " (engaged)"


def roster_line(ruleset: Ruleset[C], fight: Fight[C], who: C) -> str:
    row = ruleset.row(fight, who)
    facts = (row.figures, row.state, *row.columns, *labels(ruleset, fight, who), *row.notes)
    facts += (*ruleset.powers.roster_notes(who), place_text(fight, who))
    return f"{who.name} ({who.tag}, {who.side}): {', '.join(filter(None, facts))}"


def condition(ruleset: Ruleset[C], fight: Fight[C], who: C) -> str:
    """How a fight has left someone."""
    row = ruleset.row(fight, who)
    facts = (row.figures, row.state, *(s.name for s in who.statuses), who.out and f"out: {who.out}")
    return ", ".join(filter(None, facts))


def situation(ruleset: Ruleset[C], fight: Fight[C]) -> list[str]:
    """Where things stand, for someone who has just sat down."""
    lines = []
    if fight.active is not None:
        lines.append(f"Round {fight.round}: {fight[fight.active].name} is up.")
    elif fight.running:
        lines.append(f"Round {fight.round}: {ruleset.phases.get(fight.phase, TURNS)}.")
    lines += [f"{c.name} has readied: {c.readied}" for c in fight if c.readied]
    if fight.waiting:
        lines.append(f"Delaying: {listed([fight[who].name for who in fight.waiting])}.")
    if dying := [c.name for c in fight if ruleset.is_dying(c)]:
        lines.append(f"Dying: {listed(dying)}.")
    return lines
