"""Vaelora's own statuses: what they do when given, and how they run out."""

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, listed
from vaelora_tracker.errors import Illegal
from vaelora_tracker.systems.vaelora.actions import LOSES_MINOR
from vaelora_tracker.systems.vaelora.gear import brought_by, with_brought
from vaelora_tracker.systems.vaelora.injuries import kill
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter, characters

BLEEDING = "bleeding out"
BLEEDING_ROUNDS = 3
_STATES = ("wounded", "overwhelmed", "subdued", "defeated", "dead")
STACKING = ("corrupted", "minor critical", "major critical")
"""Statuses that are counted when given again."""
_MOMENTARY = (
    *("haunted", "sapped", *LOSES_MINOR, "braced", "anchored"),
    *("grappled", "restrained", "pinned", "prone", "disarmed", "hamstrung"),
)


def _amend(who: Fighter, status: Status) -> Fighter:
    return replace(
        who, statuses=tuple(status if s.name == status.name else s for s in who.statuses)
    )


def given(fight: Fight, table: Table, who: Id, earlier: Status | None) -> Fight:
    bearer = fight[who]
    status = bearer.statuses[-1]
    name = status.name
    if status.powers or "trait" in status.effects:
        lent = brought_by(table.library, status.effects) | with_brought(
            table.library, status.powers
        )
        status = replace(status, powers=lent)
    if name in _STATES and not table.chain.frames:
        remedy = f"critical {bearer.tag} dead" if name == "dead" else f"damage {bearer.tag} N"
        raise Illegal(f"Nobody is {name} by a status. `{remedy}` makes it so.")
    if name == "prone" and bearer.has("anchored"):
        if table.chain.frames:
            table.say(bearer, " is anchored, and keeps their feet", tone="note")
            return fight.put(bearer.without(name))
        table.warn(f"{bearer.name} is anchored, and cannot be knocked down.")
    elif name in STACKING:
        status = replace(status, count=1 + (earlier.count if earlier else 0))
    elif name == BLEEDING:
        left = status.rounds or (earlier.countdown if earlier else BLEEDING_ROUNDS)
        ticked = earlier.ticked if earlier else fight.round
        status = Status(name=name, countdown=left, ticked=ticked, secret=status.secret)
    elif name in LOSES_MINOR:
        # It is over at the end of the round whose Minor action it takes.
        is_now = fight.running and fight.phase != "end"
        if isinstance(bearer, Character):
            is_now = is_now and bearer.minor
            bearer = replace(bearer, minor=False) if is_now else bearer
        status = replace(status, last_round=fight.round + (not is_now))
    return fight.put(_amend(bearer, status))


def round_ends(fight: Fight, table: Table) -> Fight:
    for who in [c for c in fight if c.statuses]:
        for status in who.statuses:
            is_timed = status.rounds is not None or status.until
            is_over = status.name == "braced" or (
                status.name in LOSES_MINOR and status.last_round <= fight.round
            )
            if is_over and not is_timed and not who.out:
                table.say(who, f": {status.name} ends", tone="note")
                fight = statuses.clear(fight, table, who.id, status.name)
    for who, status in _bleeding(fight):
        if status.countdown <= 1:
            fight = kill(fight, table, who.id, "bled out")
        else:
            left = counted(status.countdown - 1, "round")
            table.say(who, f" is bleeding out: {left} left to `stabilize {who.tag}`", tone="harm")
            fight = fight.put(_amend(who, replace(status, countdown=status.countdown - 1)))
    return fight


def _bleeding(fight: Fight) -> list[tuple[Character, Status]]:
    """The bleeding whose countdown moves at the end of this round."""
    return [
        (who, status)
        for who in characters(fight)
        if (status := who.status(BLEEDING)) and status.ticked < fight.round and not who.out
    ]


def about_to_die(fight: Fight) -> str:
    names = [who.name for who, status in _bleeding(fight) if status.countdown <= 1]
    return f"{listed(names)} will bleed out and die" if names else ""


def without_momentary(who: Character) -> Character:
    """The character without what lasts only moments, which no fight's end or rest leaves."""
    names = [status.name for status in who.statuses if "used" in status.ends]
    if who.has("disarmed"):
        who = replace(who, stowed=False)
    return who.without(*_MOMENTARY, *names)


def fight_ends(who: Character) -> Fighter:
    """End what lasts moments. Bleeding out waits for the next fight."""
    rested = without_momentary(who)
    status = rested.status(BLEEDING)
    return _amend(rested, replace(status, ticked=0)) if status else rested


def label(status: Status) -> str:
    if status.name == BLEEDING:
        return f"{BLEEDING} {status.countdown}"
    if status.name == "unconscious" and status.minutes:
        return f"unconscious {status.minutes} min"
    return f"{status.name} ×{status.count}" if status.name in STACKING and status.count > 1 else ""
