"""The seismic table (rule 11)."""

from vaelora_tracker.dice.expr import die
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vala import conditions, health, weapons
from vaelora_tracker.systems.vala.content import SeismicResult
from vaelora_tracker.systems.vala.sheet import Fight

MARGIN = 10
"""By how much a contest must be won."""


def strike(fight: Fight, table: Table, *, who: Id, by: Id | None = None, why: str = "") -> Fight:
    request = Roll(
        who=None if by is None else fight[by],
        kind="seismic",
        says=("Seismic effect on ", fight[who], why and f", for {why}"),
        expr=die(20),
    )
    face = table.roll(request).value
    # The user's entries come after the shipped ones, and so take their faces over.
    results = [r for r in table.library.all(SeismicResult) if face in r.faces]
    if not results:
        table.warn(f"The seismic table has no line for {face}.")
        return fight
    result = results[-1]
    table.say(fight[who], f": {result.name}. {result.help}".rstrip(), tone="harm")
    if fight[who].state == "dead":
        return fight
    for name in result.conditions:
        fight = conditions.inflict(fight, table, who, name.lower())
    for part in weapons.read_damage(
        result.damage and f"{result.damage} {result.type}", table.library, table.warn
    ):
        fight = health.suffer(fight, table, who, "the seismic blow", part)
    return fight


def after_contest(fight: Fight, table: Table, first: Id, second: Id, margin: int) -> Fight:
    winner, loser = (first, second) if margin > 0 else (second, first)
    if abs(margin) < MARGIN or not fight[winner].seismic:
        return fight
    return strike(fight, table, who=loser, by=winner, why=f"a contest lost by {abs(margin)}")
