"""The seismic table, and when a blow rolls on it."""

from vaelora_tracker.dice.expr import die
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.kit.d20 import conditions, health
from vaelora_tracker.kit.d20.damage_types import read_type
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.kit.d20.weapons import Damage
from vaelora_tracker.systems.vala.content import SeismicResult
from vaelora_tracker.systems.vala.sheet import of_vala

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
        table.say(f"The seismic table has no line for {face}", tone="note")
        return fight
    result = results[-1]
    table.say(fight[who], f": {result.name}. {result.help}".rstrip(), tone="harm")
    if fight[who].state == "dead":
        return fight
    for name in result.conditions:
        fight = conditions.inflict(fight, table, who, name.lower())
    if result.damage:
        type = result.type and read_type(result.type, table.library, lambda word, near: None)
        part = Damage(dice=result.damage, type=type)
        fight = health.suffer(fight, table, who, "the seismic blow", part)
    return fight


def after_contest(fight: Fight, table: Table, first: Id, second: Id, margin: int) -> Fight:
    winner, loser = (first, second) if margin > 0 else (second, first)
    if abs(margin) < MARGIN or not of_vala(fight[winner]).seismic:
        return fight
    return strike(fight, table, who=loser, by=winner, why=f"a contest lost by {abs(margin)}")


def after_blow(
    fight: Fight, table: Table, by: Id, victim: Fighter, *, is_maximum: bool, margin: int = 0
) -> Fight:
    """Roll if the blow was seismic. `victim` is as they were before it."""
    if not of_vala(fight[by]).seismic:
        return fight
    if is_maximum:
        why = "maximum damage"
    elif margin >= MARGIN:
        why = f"a contest lost by {margin}"
    elif not victim.down and fight[victim.id].state in ("dying", "stable"):
        why = "falling alive"
    else:
        return fight
    return strike(fight, table, who=victim.id, by=by, why=why)


def has_shaken(table: Table, victim: Id) -> bool:
    """Whether the latest hit has rolled on the table already, which its riders then do not."""
    for request, _ in reversed(table.results):
        if request.kind == "attack":
            break
        if request.kind == "seismic" and any(
            getattr(p, "id", None) == victim for p in request.says
        ):
            return True
    return False
