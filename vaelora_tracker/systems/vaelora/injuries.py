"""Dealing harm, taking and healing Injuries (rule 9), and the statuses that come of being hit."""

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.harm import incoming
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.systems.vaelora import simple_enemies
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Simple, character

_MEANING = {
    "healthy": "no longer Wounded",
    "wounded": "Wounded: −1 die",
    "overwhelmed": "Overwhelmed: −1 die, one action a round",
    "subdued": "Subdued",
}


def injuries_text(amount: int) -> str:
    return counted(amount, "Injury", "Injuries")


def _track(before: Character, after: Character) -> str:
    change = f", {_MEANING[after.state]}" if after.state != before.state else ""
    return f"{after.injuries}/{after.max_health}{change}"


def deal(
    fight: Fight,
    table: Table,
    who: Id,
    amount: int,
    why: str = "",
    source: Id | None = None,
    types: tuple[str, ...] = (),
) -> Fight:
    """Deal harm of any kind, as Injuries or as successes, once powers have had their say."""
    fight, who, amounts = incoming(fight, table, who, [(amount, "")], source, types)
    left = sum([points for points, _ in amounts])
    if amount and not left:
        return fight
    if isinstance(fight[who], Simple):
        return simple_enemies.score(fight, table, who, left, source, why, types)
    fight = injure(fight, table, who, left, why, source, types)
    if left and source is not None and isinstance(fight[source], Simple):
        return simple_enemies.tell(simple_enemies.Injured, fight, table, source, who)
    return fight


def injure(
    fight: Fight,
    table: Table,
    who: Id,
    amount: int,
    why: str = "",
    source: Id | None = None,
    types: tuple[str, ...] = (),
) -> Fight:
    before = character(fight, who)
    after = replace(before, injuries=before.injuries + amount)
    offer = (
        f". To roll for what follows: `critical {after.tag}`"
        if after.subdued and not before.subdued
        else ""
    )
    table.say_harm(
        after,
        f" takes {injuries_text(amount)}{why and f' ({why})'}: {_track(before, after)}{offer}",
        target=after,
        amount=amount,
        source=None if source is None else fight[source],
        types=types,
    )
    return fight.put(after.without("stable", "recovering") if amount else after)


def heal(fight: Fight, table: Table, who: Id, amount: int) -> Fight:
    before = character(fight, who)
    healed = min(amount, before.injuries)
    after = replace(before, injuries=before.injuries - healed)
    table.say(after, f" heals {injuries_text(healed)}: {_track(before, after)}", tone="good")
    if after.dead:
        table.warn(f"{after.name} is still dead; `clear {after.tag} dead` overrules that.")
    elif after.has("bleeding out"):
        table.say(after, f" is still bleeding out: `stabilize {after.tag}`", tone="note")
    if not after.subdued:
        after = replace(after, savaged=False)
        if healed and after.has("unconscious"):
            table.say(after, " wakes", tone="good")
            after = after.without("unconscious")
    return fight.put(after if after.injuries else after.without("stable", "recovering"))


def kill(fight: Fight, table: Table, who: Id, why: str) -> Fight:
    if character(fight, who).dead:
        return fight
    dead = replace(character(fight, who), dead=True).without("bleeding out", "unconscious")
    table.say(dead, f" dies ({why})", tone="harm")
    return fight.put(dead)


def afflict(fight: Fight, table: Table, who: Id, name: str, why: str, minutes: int = 0) -> Fight:
    table.say(fight[who], f" gains {name} ({why})", tone="note")
    return statuses.give(fight, table, who, Status(name=name, minutes=minutes))
