"""The tactics that are commands of their own (rule 7), and other uses of a turn."""

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.order import opponents
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Illegal
from vaelora_tracker.language.args import is_number
from vaelora_tracker.language.names import is_exactly
from vaelora_tracker.language.targets import choose_rival, choose_target
from vaelora_tracker.systems.vala import conditions, d20, effects, health, turn
from vaelora_tracker.systems.vala.sheet import Fight

FIRST_AID_DC = 10


def cast(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    name: str,
    mana: int | None = None,
    cost: turn.Cost = "action",
    unwoven: bool = False,
) -> Fight:
    if mana is None:
        name, mana = ("a spell", read_number(name, "Mana")) if is_number(name) else (name, 0)
    last = name.partition(" ")[2].rpartition(" ")[2]
    if last and all(is_exactly(fight, word) for word in last.split(",") if word):
        table.warn(
            f"`{last}` is taken as part of the spell's name, and nothing happens to them. "
            "`power` gives a spell its effects."
        )
    fight = turn.spend(fight, table, actor, cost)
    before, mana = fight[actor], 0 if table.chain.is_free(actor) else mana
    if mana > before.mana:
        table.warn(f"{before.name} has {before.mana} mana, and {name} needs {mana}.")
    if conditions.holds_two_weapons(fight, before) and not unwoven:
        table.warn(f"{before.name} holds two weapons and cannot weave; `unwoven` casts without.")
    who = replace(before, mana=max(before.mana - mana, 0))
    table.say(who, f" casts {name}", f": mana {before.mana} → {who.mana}" * bool(mana))
    if charmers := [
        fight[one] for one in conditions.sources(who, conditions.CHARMED) if one is not None
    ]:
        table.say(who, " is charmed, and may not aim harm at ", charmers[0], tone="note")
    return fight.put(who)


def bar_after_delay(fight: Fight, table: Table, actor: Id, tactic: str) -> None:
    if actor in fight.delayed:
        table.warn(f"{fight[actor].name} has delayed, and cannot {tactic} this round.")


def dodge(fight: Fight, table: Table, *, actor: Id, cost: turn.Cost = "action") -> Fight:
    bar_after_delay(fight, table, actor, "Dodge")
    fight = turn.spend(fight, table, actor, cost)
    table.say(fight[actor], " dodges: attacks on them have disadvantage until their next turn")
    return conditions.adopt(fight, table, actor, Status(name=conditions.DODGING, until="start"))


def assist(fight: Fight, table: Table, *, actor: Id, who: Id, against: Id | None = None) -> Fight:
    who = choose_rival(fight, table, actor, who)
    fight = turn.spend(fight, table, actor, "action")
    helper, other = fight[actor], fight[who]
    status = Status(name=conditions.ASSISTED, until="start", owner=actor, source=against)
    if against is not None:
        foe = fight[choose_rival(fight, table, who, against)]
        table.say(helper, " helps ", other, ": advantage against ", foe, " (within 5 feet)")
    elif helper.in_party == other.in_party:
        table.say(helper, " helps ", other, ": advantage on their next check or attack")
        table.say("For an attack, the foe must be within 5 feet of ", helper, tone="note")
    else:
        table.say(helper, " distracts ", other, " (within 5 feet): the next ally has advantage")
        status = replace(status, name=conditions.DISTRACTED, source=actor)
    return conditions.adopt(fight, table, who, status)


def sneak(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Id | None = None,
    cost: turn.Cost = "action",
    modifier: int = 0,
    adv: bool = False,
    dis: bool = False,
) -> Fight:
    """Unless a watcher is named, it is the opponent with the best Perception."""
    if who is None and (watchers := opponents(table.ruleset, fight, actor)):
        keenness = {c.id: d20.bonus_now(fight, d20.check(c, "perception")) for c in watchers}
        who = max(keenness, key=lambda one: total(keenness[one].terms))
    fight = turn.spend(fight, table, actor, cost)
    stealth = d20.check(fight[actor], "stealth").ruled(modifier, adv=adv, dis=dis)
    if fight[actor].has("invisible"):
        stealth = replace(stealth, notes=("invisible: can hide anywhere",))
    if who is None:
        fight, margin = d20.attempt(fight, table, stealth, None)[0], 1
    else:
        watcher = fight[choose_rival(fight, table, actor, who)]
        fight, margin = d20.contest(fight, table, stealth, d20.check(watcher, "perception"))
    if margin <= 0:
        table.say(fight[actor], " is seen", tone="note")
        return fight.put(fight[actor].without(conditions.HIDING))
    table.say(fight[actor], " is hiding, until they attack or are found", tone="good")
    return conditions.adopt(fight, table, actor, Status(name=conditions.HIDING))


def search(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    what: str = "",
    skill: str = "perception",
    dc: int | None = None,
    modifier: int = 0,
    adv: bool = False,
    dis: bool = False,
) -> Fight:
    fight = turn.spend(fight, table, actor, "action")
    table.say(fight[actor], f" searches {what}".rstrip())
    skill = {"wis": "perception", "int": "investigation"}.get(skill[:3], skill)
    trial = d20.check(fight[actor], skill).ruled(modifier, adv=adv, dis=dis)
    return d20.attempt(fight, table, d20.with_sense(fight, trial, ""), dc)[0]


def feint(fight: Fight, table: Table, *, actor: Id, who: Id | None = None) -> Fight:
    target = choose_target(fight, table, actor, who)
    fight = turn.spend(fight, table, actor, "bonus")
    effect = " (within 5 feet): advantage on the next attack on them"
    table.say(fight[actor], " feints at ", fight[target], effect)
    return conditions.adopt(fight, table, actor, Status(name=conditions.FEINTING, source=target))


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
    status = Status(name=conditions.SURROUNDED)
    return conditions.adopt(fight, table, target, status)


def other(
    fight: Fight, table: Table, *, actor: Id, does: str, cost: turn.Cost, text: str = ""
) -> Fight:
    table.say(fight[actor], f" {does}", text and f": {text}")
    return turn.spend(fight, table, actor, cost)


def interact(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    is_fetching = not text and fight[actor].has(conditions.DISARMED)
    does = "picks their weapon up" if is_fetching else "handles an object"
    fight = other(fight, table, actor=actor, does=does, cost="interaction", text=text)
    return fight.put(fight[actor].without(conditions.DISARMED)) if is_fetching else fight


def extinguish(fight: Fight, table: Table, *, actor: Id, who: Id | None = None) -> Fight:
    alight = fight[actor if who is None else who]
    if not alight.has(conditions.BURNING):
        raise Illegal(f"{alight.name} is not burning.")
    fight = turn.spend(fight, table, actor, "action")
    on = () if alight.id == actor else (" on ", alight)
    table.say(fight[actor], " puts out the fire", *on, " (not in a burning area)", tone="good")
    return statuses.clear(fight, table, alight.id, conditions.BURNING)


def stabilize(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Id,
    magic: bool = False,
    modifier: int = 0,
    adv: bool = False,
    dis: bool = False,
) -> Fight:
    if fight[who].state != "dying":
        raise Illegal(f"{fight[who].name} is not dying.")
    fight, is_saved = turn.spend(fight, table, actor, "action"), True
    table.say(fight[actor], " tends ", fight[who])
    if not magic:
        trial = d20.check(fight[actor], "medicine").ruled(modifier, adv=adv, dis=dis)
        fight, is_saved = d20.attempt(fight, table, trial, FIRST_AID_DC)
    return health.become(fight, table, who, "stable") if is_saved else fight
