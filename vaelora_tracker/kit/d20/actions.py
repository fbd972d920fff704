"""The actions that are commands of their own, and other uses of a turn."""

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.order import opponents
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Part, total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Illegal
from vaelora_tracker.kit.d20 import conditions, health, rolls, turn
from vaelora_tracker.kit.d20.game import game_of
from vaelora_tracker.kit.d20.sheet import Cost, Fight
from vaelora_tracker.language.names import find_many, is_exactly
from vaelora_tracker.language.targets import choose_rival

FIRST_AID_DC = 10


def tell_of_casting(fight: Fight, table: Table, actor: Id, text: str, price: str) -> None:
    """Log a spell that is no power of the caster's. Its text may end with whom it is cast on."""
    who, (name, _, last) = fight[actor], text.rpartition(" ")
    words = [word for word in last.split(",") if word]
    if name and words and all(is_exactly(fight, word) for word in words):
        name = name.removesuffix(" on").removesuffix(" at")
        table.warn(
            f"{who.name} has no power called `{name}`, so its effect is yours to play. "
            "`power` gives a spell its effects."
        )
        parts: list[Part] = [part for one in find_many(fight, last) for part in (", ", fight[one])]
        table.say(who, f" casts {name} on ", *parts[1:], price)
    else:
        table.say(who, f" casts {text}", price)
    if charmer := conditions.source_names(fight, who, conditions.CHARMED, ""):
        table.say(who, f" is charmed, and may not aim harm at {charmer}", tone="note")


def dodge(fight: Fight, table: Table, *, actor: Id, cost: Cost = "action") -> Fight:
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
    cost: Cost = "action",
    modifier: int = 0,
    adv: bool = False,
    dis: bool = False,
) -> Fight:
    """Hide from a watcher, who is the opponent with the best Perception unless one is named."""
    passive = None
    if who is None and (watchers := opponents(table.ruleset, fight, actor)):
        keenness = {c.id: rolls.bonus_now(fight, rolls.check(c, "perception")) for c in watchers}
        if game_of(table).hides_from_passive:
            passive = max(10 + total(one.terms) + 5 * rolls.edge(one) for one in keenness.values())
        else:
            who = max(keenness, key=lambda one: total(keenness[one].terms))
    fight = turn.spend(fight, table, actor, cost)
    if places.is_hampered(table.ruleset, fight, fight[actor]) and not fight[actor].has("invisible"):
        table.warn(f"{fight[actor].name} is in a melee, in plain sight.")
    stealth = rolls.check(fight[actor], "stealth").ruled(modifier, adv=adv, dis=dis)
    if fight[actor].has("invisible"):
        stealth = replace(stealth, notes=("invisible: can hide anywhere",))
    if who is None:
        fight, is_unseen = rolls.attempt(fight, table, stealth, passive)
    else:
        watcher = fight[choose_rival(fight, table, actor, who)]
        fight, margin = rolls.contest(fight, table, stealth, rolls.check(watcher, "perception"))
        is_unseen = margin > 0
    if not is_unseen:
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
    trial = rolls.check(fight[actor], skill).ruled(modifier, adv=adv, dis=dis)
    return rolls.attempt(fight, table, rolls.with_sense(fight, trial, ""), dc)[0]


def other(fight: Fight, table: Table, *, actor: Id, does: str, cost: Cost, text: str = "") -> Fight:
    table.say(fight[actor], f" {does}", text and f": {text}")
    return turn.spend(fight, table, actor, cost)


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
        trial = rolls.check(fight[actor], "medicine").ruled(modifier, adv=adv, dis=dis)
        fight, is_saved = rolls.attempt(fight, table, trial, FIRST_AID_DC)
    return health.become(fight, table, who, "stable") if is_saved else fight
