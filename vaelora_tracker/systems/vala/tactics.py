"""The tactics of Vala's own that are commands."""

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Illegal
from vaelora_tracker.kit.d20 import actions, conditions, effects, turn
from vaelora_tracker.kit.d20.sheet import Cost, Fight
from vaelora_tracker.language.args import is_number
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.systems.vala.afflictions import (
    BURNING,
    DISARMED,
    FEINTING,
    SURROUNDED,
    holds_two_weapons,
)
from vaelora_tracker.systems.vala.sheet import of_vala


def cast(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    name: str,
    mana: int | None = None,
    cost: Cost = "action",
    unwoven: bool = False,
) -> Fight:
    if mana is None:
        name, mana = ("a spell", read_number(name, "Mana")) if is_number(name) else (name, 0)
    fight = turn.spend(fight, table, actor, cost)
    before, mana = of_vala(fight[actor]), 0 if table.chain.is_free(actor) else mana
    if mana > before.mana:
        table.warn(f"{before.name} has {before.mana} mana, and {name} needs {mana}.")
    if holds_two_weapons(fight, before) and not unwoven:
        table.warn(f"{before.name} holds two weapons and cannot weave; `unwoven` casts without.")
    who = replace(before, mana=max(before.mana - mana, 0))
    price = f": mana {before.mana} → {who.mana}" if mana else ""
    actions.tell_of_casting(fight, table, actor, name, price)
    return fight.put(who)


def bar_after_delay(fight: Fight, table: Table, actor: Id, tactic: str) -> None:
    if actor in fight.delayed:
        table.warn(f"{fight[actor].name} has delayed, and cannot {tactic} this round.")


def dodge(fight: Fight, table: Table, *, actor: Id, cost: Cost = "action") -> Fight:
    bar_after_delay(fight, table, actor, "Dodge")
    return actions.dodge(fight, table, actor=actor, cost=cost)


def feint(fight: Fight, table: Table, *, actor: Id, who: Id | None = None) -> Fight:
    target = choose_target(fight, table, actor, who)
    fight = turn.spend(fight, table, actor, "bonus")
    effect = " (within 5 feet): advantage on the next attack on them"
    table.say(fight[actor], " feints at ", fight[target], effect)
    return conditions.adopt(fight, table, actor, Status(name=FEINTING, source=target))


def all_out(fight: Fight, table: Table, *, actor: Id, who: Id | None = None) -> Fight:
    target = choose_target(fight, table, actor, who)
    if effects.speed(fight, fight[target]):
        table.warn(f"An All Out Attack needs a target who cannot move; {fight[target].name} can.")
    if fight[actor].movement_spent:
        table.warn(f"An All Out Attack takes the whole turn, and {fight[actor].name} has moved.")
    for cost in ("action", "bonus", "interaction"):
        fight = turn.spend(fight, table, actor, cost)
    leader = fight[actor]
    if fight.running:
        fight = fight.put(replace(leader, movement_spent=leader.speed * (1 + leader.dashes)))
    line = f"WHO: a {fight[target].tag}"
    table.say(leader, " opens an All Out Attack on ", fight[target])
    table.say(f"This turn, all within reach may attack with a reaction: `{line}`", tone="note")
    status = Status(name=SURROUNDED)
    return conditions.adopt(fight, table, target, status)


def interact(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    is_fetching = not text and fight[actor].has(DISARMED)
    does = "picks their weapon up" if is_fetching else "handles an object"
    fight = actions.other(fight, table, actor=actor, does=does, cost="interaction", text=text)
    return fight.put(fight[actor].without(DISARMED)) if is_fetching else fight


def extinguish(fight: Fight, table: Table, *, actor: Id, who: Id | None = None) -> Fight:
    alight = fight[actor if who is None else who]
    if not alight.has(BURNING):
        raise Illegal(f"{alight.name} is not burning.")
    fight = turn.spend(fight, table, actor, "action")
    on = () if alight.id == actor else (" on ", alight)
    table.say(fight[actor], " puts out the fire", *on, " (not in a burning area)", tone="good")
    return statuses.clear(fight, table, alight.id, BURNING)
