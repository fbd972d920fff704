"""Moving, what hinders it, and the opportunity attacks that it invites."""

import re
from collections.abc import Sequence

from vaelora_tracker.engine import places, statuses
from vaelora_tracker.engine.fight import Id, Offer, Status
from vaelora_tracker.engine.order import opponents
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.kit.d20 import conditions, effects, rolls, turn
from vaelora_tracker.kit.d20.game import D20Game, game_of
from vaelora_tracker.kit.d20.sheet import OPPORTUNITY, Cost, Fight, Fighter

_FEET = re.compile(r"([-+]?[0-9]+) ?(?:ft\.?|feet|')?(?: +(.*))?", re.IGNORECASE)


def read_feet(text: str) -> tuple[int, str]:
    """The distance with which a text begins, and the rest of the text."""
    if not (found := _FEET.fullmatch(text.strip())):
        raise Malformed("Move how far? Type `move 15`, `move @ZONE`, or `move away` from a melee.")
    return read_number(found[1], "The distance"), found[2] or ""


def _pay(fight: Fight, table: Table, actor: Id, feet: int, *, standing: bool) -> Fight:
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
    elif feet > left or (not left and (standing or not feet)):
        why = f" ({', '.join(reasons)})" if reasons else ""
        table.warn(f"{who.name} has {left} feet of movement left{why}.")
    if not fight.running:
        return fight
    return fight.put(replace(who, movement_spent=who.movement_spent + feet))


def _cost(game: D20Game, who: Fighter, feet: int) -> int:
    return feet * game.crawl_cost if who.has(conditions.PRONE) else feet


def _cover(fight: Fight, table: Table, actor: Id, feet: int) -> Fight:
    """Do what follows from covering some feet, which have been paid for."""
    who = fight[actor]
    if conditions.is_afraid(fight, who):
        feared = conditions.source_names(fight, who, conditions.FRIGHTENED, "what they fear")
        table.say(who, f" is frightened, and may not go closer to {feared}", tone="note")
    fight = game_of(table).after_move(fight, table, actor, feet)
    return fight.put(replace(fight[actor], moved=who.moved + feet)) if fight.running else fight


def move(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    """Move some feet, within one's zone."""
    feet, where = read_feet(text)
    if feet:
        fight = _pay(fight, table, actor, _cost(game_of(table), fight[actor], feet), standing=False)
    who = fight[actor]
    verb = "crawls" if who.has(conditions.PRONE) else "moves"
    left = f": {turn.feet_left(fight, who)} left" if fight.running else ""
    table.say(who, f" {verb} {feet} feet {where}".rstrip(), left)
    if feet and not who.moved and not who.has(conditions.DISENGAGED):
        _remind_of_reach(fight, table, who)
    return _cover(fight, table, actor, feet)


def _remind_of_reach(fight: Fight, table: Table, who: Fighter) -> None:
    if places.has_zones(fight):
        if who.engaged:
            table.say(who, " is still in melee; `move away` leaves it", tone="note")
    elif any(turn.can(fight, foe, "reaction") for foe in opponents(table.ruleset, fight, who.id)):
        table.say(f"Leaving a foe's reach provokes `WHO: a {who.tag} opportunity`", tone="note")


def step_cost(game: D20Game, fight: Fight, who: Fighter) -> int:
    """The feet that a step between zones costs: their whole speed."""
    return _cost(game, who, effects.speed(fight, who, standing=True))


def take_step(fight: Fight, table: Table, actor: Id) -> Fight:
    feet = step_cost(game_of(table), fight, fight[actor])
    return _cover(_pay(fight, table, actor, feet, standing=False), table, actor, feet)


def provoke(fight: Fight, table: Table, mover: Id, rivals: Sequence[Id]) -> Fight:
    """Offer an opportunity attack to each who can make one. Without zones it is a reminder."""
    who = fight[mover]
    able = [fight[one] for one in rivals if turn.can(fight, fight[one], "reaction")]
    if who.has(conditions.DISENGAGED) or not fight.running:
        return fight
    for rival in able:
        if mover in conditions.sources(rival, conditions.CHARMED):
            continue
        table.say(rival, f" may answer: `{rival.tag}: a {who.tag} opportunity`", tone="note")
        if places.has_zones(fight):
            offer = Offer(owner=rival.id, power=OPPORTUNITY, targets=(mover,))
            others = [
                old for old in fight.offers if (old.owner, old.power) != (rival.id, OPPORTUNITY)
            ]
            fight = replace(fight.put(replace(rival, is_provoked=True)), offers=(*others, offer))
    return fight


def dash(fight: Fight, table: Table, *, actor: Id, feet: int = 0, cost: Cost = "action") -> Fight:
    # Someone who can do nothing but flee may still run.
    fight = turn.spend(fight, table, actor, cost, despite="panicked")
    who = replace(fight[actor], dashes=fight[actor].dashes + 1)
    table.say(who, f" dashes: {turn.feet_left(fight, who)} feet to move")
    dashed = fight.put(who)
    if feet:
        dashed = move(dashed, table, actor=actor, text=str(feet))
    return dashed if fight.running else dashed.put(replace(dashed[actor], dashes=0))


def disengage(fight: Fight, table: Table, *, actor: Id, cost: Cost = "action") -> Fight:
    fight = turn.spend(fight, table, actor, cost)
    table.say(fight[actor], " disengages: moving provokes nothing this turn")
    status = Status(name=conditions.DISENGAGED)
    return conditions.adopt(fight, table, actor, status)


def stand(fight: Fight, table: Table, *, actor: Id) -> Fight:
    who = fight[actor]
    if not who.has(conditions.PRONE):
        raise Illegal(f"{who.name} is not prone.")
    feet = effects.speed(fight, who, standing=True) // 2
    fight = _pay(fight, table, actor, feet, standing=True)
    table.say(who, f" stands up, for {feet} feet of movement")
    return statuses.clear(fight, table, actor, conditions.PRONE)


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
        test, _, dc = bonds[0].effects["escape"].rpartition(":")
        trial = rolls.best_check(held, (test,) if test else ("athletics", "acrobatics"))
        trial = trial.ruled(modifier, adv=adv, dis=dis)
        fight, is_free = rolls.attempt(fight, table, trial, int(dc))
        return statuses.end(fight, table, actor, lambda status: is_free and status == bonds[0])
    grapplers = conditions.sources(held, conditions.GRAPPLED)
    if not grapplers:
        raise Illegal(f"{held.name} is not grappled.")
    grappler = next((one for one in grapplers if one in fight), None) if who is None else who
    if grappler is None:
        raise Illegal(f"Who holds {held.name}? Type `escape WHO`.")
    if grappler == actor or not {grappler, None} & set(grapplers):
        raise Illegal(f"{fight[grappler].name} does not hold {held.name}.")
    fight = turn.spend(fight, table, actor, "action")
    game = game_of(table)
    own = rolls.best_check(held, game.escapes_with).ruled(modifier, adv=adv, dis=dis)
    fight, margin = rolls.contest(fight, table, own, rolls.check(fight[grappler], game.holds_with))
    if margin > 0:
        table.say(held, " breaks free of ", fight[grappler], tone="good")
        fight = fight.put(conditions.spend(fight[actor], conditions.GRAPPLED, grappler, None))
    return game.after_contest(fight, table, actor, grappler, margin)
