"""Moving, and what hinders it."""

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.order import opponents
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import listed
from vaelora_tracker.errors import Illegal
from vaelora_tracker.systems.vala import conditions, d20, effects, health, seismic, turn
from vaelora_tracker.systems.vala.sheet import Damage, Fight, Fighter

BLEEDS = Damage(dice="1d6", type="slashing")
CAREFUL_STEP = 5


def source_names(fight: Fight, who: Fighter, name: str, otherwise: str) -> str:
    named = [fight[one].name for one in conditions.sources(who, name) if one is not None]
    return listed(list(dict.fromkeys(named))) or otherwise


def _cover(fight: Fight, table: Table, actor: Id, feet: int, *, standing: bool) -> Fight:
    """Spend movement, with a warning if there is not enough."""
    if table.chain.is_free(actor):
        return fight
    who = fight[actor]
    left = turn.feet_left(fight, who, standing=standing)
    reasons = [who.state] if who.down else list(effects.slowing(fight, who, standing=standing))
    if fight.triggered == actor:
        left = effects.speed(fight, who, standing=standing)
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
    left = f": {turn.feet_left(fight, who)} left" if fight.running else ""
    table.say(
        who,
        f" {'crawls' if who.has(conditions.PRONE) else 'moves'} {feet} feet {where}".rstrip(),
        left,
    )
    if conditions.is_afraid(fight, who):
        feared = source_names(fight, who, conditions.FRIGHTENED, "what they fear")
        table.say(who, f" is frightened, and may not go closer to {feared}", tone="note")
    if who.has(conditions.PANICKED):
        feared = source_names(fight, who, conditions.PANICKED, "the cause")
        table.say(who, f" is panicked, and may only flee from {feared}", tone="note")
    is_watched = any(
        turn.can(fight, foe, "reaction") for foe in opponents(table.ruleset, fight, actor)
    )
    if is_watched and feet and not who.moved and not who.has(conditions.DISENGAGED):
        table.say(f"Leaving a foe's reach provokes `WHO: a {who.tag} opportunity`", tone="note")
    bleeds = who.has(conditions.BLEEDING) and moved > CAREFUL_STEP and feet > 0 and not who.bled
    if fight.running:
        fight = fight.put(replace(who, moved=moved, bled=who.bled or bleeds))
    return health.suffer(fight, table, actor, conditions.BLEEDING, BLEEDS) if bleeds else fight


def dash(
    fight: Fight, table: Table, *, actor: Id, feet: int = 0, cost: turn.Cost = "action"
) -> Fight:
    fight = turn.spend(fight, table, actor, cost, despite=conditions.PANICKED)
    who = replace(fight[actor], dashes=fight[actor].dashes + 1)
    table.say(who, f" dashes: {turn.feet_left(fight, who)} feet to move")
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
    if not who.has(conditions.PRONE):
        raise Illegal(f"{who.name} is not prone.")
    feet = effects.speed(fight, who, standing=True) // 2
    fight = _cover(fight, table, actor, feet, standing=True)
    table.say(who, f" stands up, for {feet} feet of movement")
    return statuses.clear(fight, table, actor, conditions.PRONE)


def _way_out(who: Fighter, escape: str) -> tuple[d20.Trial, int]:
    """The check and DC of `escape=str:12`. With a DC alone, they try their better skill."""
    test, _, dc = escape.rpartition(":")
    ways = [d20.check(who, one) for one in ((test,) if test else ("athletics", "acrobatics"))]
    return max(ways, key=lambda trial: total(trial.bonus.terms)), int(dc)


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
    bonds = [s for s in held.statuses if "escape" in s.effects and who in (None, s.source)]
    if bonds:
        fight = turn.spend(fight, table, actor, "action")
        trial, dc = _way_out(held, bonds[0].effects["escape"])
        fight, is_free = d20.attempt(fight, table, trial.ruled(modifier, adv=adv, dis=dis), dc)
        return statuses.end(fight, table, actor, lambda status: is_free and status == bonds[0])
    grapplers = conditions.sources(held, conditions.GRAPPLED)
    if not grapplers:
        raise Illegal(f"{held.name} is not grappled.")
    grappler = next(filter(None, grapplers), None) if who is None else who
    if grappler is None:
        raise Illegal(f"Who holds {held.name}? Type `escape WHO`.")
    if grappler == actor or not {grappler, None} & set(grapplers):
        raise Illegal(f"{fight[grappler].name} does not hold {held.name}.")
    fight = turn.spend(fight, table, actor, "action")
    own = d20.check(held, "str").ruled(modifier, adv=adv, dis=dis)
    fight, margin = d20.contest(fight, table, own, d20.check(fight[grappler], "str"))
    if margin > 0:
        table.say(held, " breaks free of ", fight[grappler], tone="good")
        fight = fight.put(conditions.spend(fight[actor], conditions.GRAPPLED, grappler, None))
    return seismic.after_contest(fight, table, actor, grappler, margin)
