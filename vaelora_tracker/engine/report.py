"""The fight in plain words and plain data, for every face."""

from typing import Any

from vaelora_tracker.engine.effect_words import effects_in_words, ending_in_words
from vaelora_tracker.engine.events import Thrown
from vaelora_tracker.engine.fight import SCENE, TURNS, C, Combatant, Fight, Status
from vaelora_tracker.engine.library import Condition, Library
from vaelora_tracker.engine.order import order
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import counted, listed, signed


def state_json(ruleset: Ruleset[C], fight: Fight[C]) -> dict[str, Any]:
    return {
        "ruleset": ruleset.name,
        "round": fight.round,
        "phase": fight.phase,
        "active": None if fight.active is None else fight[fight.active].name,
        "order": [c.name for c in order(ruleset, fight)],
        "combatants": [combatant_json(ruleset, fight, c) for c in fight],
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
        "initiative": ruleset.initiative(fight, who),
        **ruleset.facts(fight, who),
        "statuses": [{"name": status.name, "rounds": status.rounds} for status in who.statuses],
        **ruleset.powers.facts(who),
    }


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
    parts += [f"has {name}" for name in status.powers] + [f"on {status.holds}"] * bool(status.holds)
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
    """Absent or beaten. One of the party who is down needs watching, and so does a dying foe."""
    is_beaten = not who.in_party and ruleset.is_down(who) and not ruleset.is_dying(who)
    return bool(who.out or is_beaten) and who.id != fight.active


def sheet_title(who: Combatant) -> str:
    return who.name if who.id == SCENE else f"{who.name} ({who.tag}, {who.side})"


def sheet_rows(ruleset: Ruleset[C], fight: Fight[C], who: Any) -> list[tuple[str, str]]:
    """`who` may be the scene, which has only powers and counters."""
    if who.id == SCENE:
        return list(ruleset.powers.sheet_rows(who))
    rows = [*ruleset.powers.sheet_rows(who), *ruleset.sheet(fight, who)]
    for status in who.statuses:
        terms = status_terms_text(fight, status)
        rows.append(
            ("Status", f"{status.name} ({terms})" if terms else ruleset.status_label(status))
        )
    extras = (("Out", who.out), ("Readied", who.readied), ("Note", who.note))
    return rows + [(label, text) for label, text in extras if text]


def roster_line(ruleset: Ruleset[C], fight: Fight[C], who: C) -> str:
    row = ruleset.row(fight, who)
    facts = (row.figures, row.state, *row.columns, *labels(ruleset, fight, who), *row.notes)
    facts += tuple(ruleset.powers.roster_notes(who))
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
