"""Moving, and what hinders it."""

from vaelora_tracker.core import statuses
from vaelora_tracker.core.fight import Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.order import opponents
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import listed
from vaelora_tracker.errors import Refusal
from vaelora_tracker.systems.vala import conditions, d20, health, seismic, turn
from vaelora_tracker.systems.vala.sheet import Damage, Fight, Fighter

BLEEDS = Damage(dice="1d6", type="slashing")
CAREFUL_STEP = 5


def source_names(fight: Fight, who: Fighter, name: str, otherwise: str) -> str:
    named = [fight[one].name for one in conditions.sources(who, name) if one is not None]
    return listed(list(dict.fromkeys(named))) or otherwise


def _cover(fight: Fight, table: Table, actor: Id, feet: int, *, standing: bool) -> Fight:
    """Spend movement, with a warning if there is not enough."""
    who = fight[actor]
    left = turn.feet_left(who, standing=standing)
    slowing = (*conditions.IMMOBILE, "impaired", "nauseated", *["prone"] * (not standing))
    reasons = [who.state] if who.down else conditions.among(who, slowing)
    if fight.triggered == actor:
        left = conditions.speed(who, standing=standing)
    if who.surprised:
        table.warn(f"{who.name} is surprised, and cannot move.")
    elif feet > left or (standing and not left):
        why = f" ({', '.join(reasons)})" if reasons else ""
        table.warn(f"{who.name} has {left} feet of movement left{why}.")
    if not fight.running:
        return fight
    return fight.put(replace(who, movement_spent=who.movement_spent + feet))


def move(fight: Fight, table: Table, *, actor: Id, feet: int, text: str = "") -> Fight:
    fight = _cover(fight, table, actor, feet, standing=False)
    who = fight[actor]
    moved = who.moved + feet
    where = " ".join(w for n, w in enumerate(text.split()) if n or w not in ("ft", "feet"))
    left = f": {turn.feet_left(who)} left" if fight.running else ""
    table.say(
        who, f" {'crawls' if who.has('prone') else 'moves'} {feet} feet {where}".rstrip(), left
    )
    if conditions.is_afraid(fight, who):
        feared = source_names(fight, who, "frightened", "what they fear")
        table.say(who, f" is frightened, and may not go closer to {feared}", tone="note")
    if who.has("panicked"):
        feared = source_names(fight, who, "panicked", "the cause")
        table.say(who, f" is panicked, and may only flee from {feared}", tone="note")
    is_watched = any(turn.can(foe, "reaction") for foe in opponents(table.ruleset, fight, actor))
    if is_watched and feet and not who.moved and not who.has(conditions.DISENGAGED):
        table.say(f"Leaving a foe's reach provokes `WHO: a {who.tag} opportunity`", tone="note")
    bleeds = who.has("bleeding") and moved > CAREFUL_STEP and feet > 0 and not who.bled
    if fight.running:
        fight = fight.put(replace(who, moved=moved, bled=who.bled or bleeds))
    return health.suffer(fight, table, actor, "bleeding", BLEEDS) if bleeds else fight


def dash(
    fight: Fight, table: Table, *, actor: Id, feet: int = 0, cost: turn.Cost = "action"
) -> Fight:
    fight = turn.spend(fight, table, actor, cost, despite="panicked")
    who = replace(fight[actor], dashes=fight[actor].dashes + 1)
    table.say(who, f" dashes: {turn.feet_left(who)} feet to move")
    dashed = fight.put(who)
    if feet:
        dashed = move(dashed, table, actor=actor, feet=feet)
    return dashed if fight.running else dashed.put(replace(dashed[actor], dashes=0))


def disengage(fight: Fight, table: Table, *, actor: Id, cost: turn.Cost = "action") -> Fight:
    fight = turn.spend(fight, table, actor, cost)
    table.say(fight[actor], " disengages: moving provokes nothing this turn")
    status = Status(name=conditions.DISENGAGED)
    return conditions.adopt(fight, table, actor, status)


def stand(fight: Fight, table: Table, *, actor: Id) -> Fight:
    who = fight[actor]
    if not who.has("prone"):
        raise Refusal(f"{who.name} is not prone.")
    feet = conditions.speed(who, standing=True) // 2
    fight = _cover(fight, table, actor, feet, standing=True)
    table.say(who, f" stands up, for {feet} feet of movement")
    return statuses.clear(fight, table, actor, "prone")


def escape(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Id | None = None,
    modifier: int = 0,
    adv: bool = False,
    dis: bool = False,
) -> Fight:
    held = fight[actor]
    grapplers = conditions.sources(held, "grappled")
    if not grapplers:
        raise Refusal(f"{held.name} is not grappled.")
    grappler = next(filter(None, grapplers), None) if who is None else who
    if grappler is None:
        raise Refusal(f"Who holds {held.name}? Type `escape WHO`.")
    if grappler == actor or not {grappler, None} & set(grapplers):
        raise Refusal(f"{fight[grappler].name} does not hold {held.name}.")
    fight = turn.spend(fight, table, actor, "action")
    own = d20.check(fight, held, "str").ruled(modifier, adv=adv, dis=dis)
    fight, margin = d20.contest(fight, table, own, d20.check(fight, fight[grappler], "str"))
    if margin > 0:
        table.say(held, " breaks free of ", fight[grappler], tone="good")
        fight = fight.put(conditions.spend(fight[actor], "grappled", grappler, None))
    return seismic.after_contest(fight, table, actor, grappler, margin)
