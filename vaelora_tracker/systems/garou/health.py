"""The health track: damage, dying, and the clocks that heal."""

import re
from collections.abc import Collection, Mapping

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.harm import Amounts, incoming
from vaelora_tracker.engine.house_rules import HouseRule
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, listed, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.systems.garou.sheet import KINDS, LEVELS, Character, Fight

LEVEL = HouseRule(
    "level",
    ("marked", "next"),
    "Which box names someone's state: the last marked one, or the first empty one.",
)

ROUND, MINUTE, HOUR, DAY = 4, 60, 60 * 60, 24 * 60 * 60
HEALS_IN = {"aggravated": DAY, "lethal": 15 * MINUTE, "bashing": MINUTE}
FADES_IN = 20 * MINUTE

_UNITS = {
    "days": DAY,
    "hours": HOUR,
    "hrs": HOUR,
    "minutes": MINUTE,
    "mins": MINUTE,
    "seconds": 1,
    "secs": 1,
    "weeks": 7 * DAY,
}
_SPAN = re.compile(r"\s*([0-9]+|\ban?(?= ))\s*([a-z]+)(?:(?:,?\s+and\b|,)(?=\s*\w))?\s*")


def read_span(text: str) -> int:
    """Read a number of seconds from `15m`, `1h30m`, `2 days` or `an hour and 30 minutes`."""
    parts = [(n if n.isdigit() else "1", unit) for n, unit in _SPAN.findall(text.lower())]
    sizes = [next((s for u, s in _UNITS.items() if u.startswith(unit)), 0) for _, unit in parts]
    if not parts or not all(sizes) or _SPAN.sub("", text.lower()):
        raise Malformed(f"Cannot read `{text[:40]}` as a span of time. Try `15m`, `2h` or `1d`.")
    return sum(read_number(n, "A span") * size for (n, _), size in zip(parts, sizes, strict=True))


def span_text(seconds: int) -> str:
    parts = []
    for unit, size in (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", 1)):
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count}{unit}")
    return " ".join(parts) or "0s"


def state_text(who: Character) -> str:
    return "mortally wounded" if who.state == "mortal" else who.state


def with_clocks(who: Character, clocks: Mapping[str, int]) -> Character:
    """Set their clocks, leaving out each that has nothing left to count towards."""
    running = {**who.marks, "mortal": who.state == "mortal"}
    return replace(who, clocks={key: n for key, n in clocks.items() if n and running.get(key)})


def _drained(table: Table, who: Character, count: int) -> Character:
    """Take away permanent Physical traits, starting with those already bid away."""
    count = min(count, who.permanent)
    who = replace(who, drained=who.drained + count)
    who = who.with_spent("physical", who.spent.get("physical", 0) - count)
    lost = counted(count, "permanent Physical trait")
    if who.permanent:
        table.say(who, f" loses {lost}: {who.permanent} left", tone="harm")
        return who
    table.say(who, " has no permanent Physical traits left, and dies", tone="harm")
    return replace(who, dead=True)


def damage(
    fight: Fight,
    table: Table,
    who: Id,
    amounts: Amounts,
    source: Id | None,
    words: Collection[str] = (),
) -> Fight:
    """Deal one blow. Damage of no kind that the track has is bashing."""
    amounts = [(points, kind if kind in KINDS else "bashing") for points, kind in amounts]
    if not fight[who].dead:
        fight, who, amounts = incoming(fight, table, who, amounts, source, words)
    for points, kind in [one for one in amounts if one[0] > 0] or [(0, "")]:
        fight = _mark(fight, table, who, points, kind if kind in KINDS else amounts[0][1], source)
    return fight


def _mark(fight: Fight, table: Table, who: Id, amount: int, kind: str, source: Id | None) -> Fight:
    before = fight[who]
    if before.dead or not amount:
        table.say(before, " is already dead" if before.dead else " takes no damage", tone="note")
        return fight
    after = before.with_marks({**before.marks, kind: before.marks[kind] + amount})
    table.say_harm(
        before,
        f" takes {amount} {kind}: {after.marked}/{after.boxes}, {state_text(after)}",
        target=before,
        amount=amount,
        source=None if source is None else fight[source],
        types=(kind,),
    )
    to_mortal = max(before.armor + len(LEVELS) - before.counts_next - before.marked, 0)
    if amount > to_mortal:
        after = _drained(table, after, amount - to_mortal)
    return fight.put(with_clocks(after, after.clocks))


def _mended(table: Table, who: Character, healed: Mapping[str, int]) -> Character:
    after = who.with_marks({kind: n - healed.get(kind, 0) for kind, n in who.marks.items()})
    what = listed([f"{count} {kind}" for kind, count in healed.items() if count]) or "nothing"
    table.say(who, f" heals {what}: {after.marked}/{after.boxes}, {state_text(after)}", tone="good")
    return after


def heal(fight: Fight, table: Table, who: Id, amount: int, kind: str) -> Fight:
    """Clear boxes of one kind of damage, or with no kind the lightest first."""
    before, healed = fight[who], {}
    if before.dead:
        table.warn(f"{before.name} is dead; `clear {before.tag} dead` overrules that.")
        return fight
    for one in (kind,) if kind else reversed(KINDS):
        healed[one] = min(amount, before.marks[one])
        amount -= healed[one]
    return fight.put(with_clocks(_mended(table, before, healed), before.clocks))


def due_in(who: Character) -> dict[str, int]:
    """Return the seconds until each kind of damage that is healing loses a box."""
    kinds = [kind for kind in KINDS if who.marks[kind] and who.regenerates]
    return {kind: max(HEALS_IN[kind] - who.clocks.get(kind, 0), 1) for kind in kinds}


def _after(table: Table, who: Character, seconds: int) -> Character:
    """Run their clocks for a time in which they are mortally wounded throughout, or never."""
    clocks, healed = dict(who.clocks), {}
    if who.state == "mortal":
        lost, clocks["mortal"] = divmod(clocks.get("mortal", 0) + seconds, FADES_IN)
        who = _drained(table, who, lost) if lost else who
    for kind in due_in(who):
        boxes, clocks[kind] = divmod(clocks.get(kind, 0) + seconds, HEALS_IN[kind])
        healed[kind] = min(boxes, who.marks[kind])
    return with_clocks(_mended(table, who, healed) if any(healed.values()) else who, clocks)


def pass_time(fight: Fight, table: Table, seconds: int) -> Fight:
    changed = []
    for who in fight.present:
        if who.dead or not (who.state == "mortal" or (who.marked and who.regenerates)):
            continue
        left = seconds
        while left and not who.dead:
            # The first box to heal may stop the dying, so the race is run one box at a time.
            step = min([left, *due_in(who).values()]) if who.state == "mortal" else left
            who, left = _after(table, who, step), left - step
        changed.append(who)
    return replace(fight.put(*changed), clock=fight.clock + seconds)


def wait(fight: Fight, table: Table, *, span: int) -> Fight:
    table.say(f"Time passes: {span_text(span)}", tone="heading")
    return pass_time(fight, table, span)


def revived(who: Character) -> Character:
    """Return them alive again, with at least one permanent trait to lose."""
    return replace(who, dead=False, drained=min(who.drained, max(who.physical - 1, 0)), clocks={})
