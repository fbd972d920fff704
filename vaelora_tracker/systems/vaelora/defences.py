"""Choosing, paying for and rolling a defence (rules 16 to 19)."""

from collections.abc import Callable

from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Choice, Lazy, Option, Term
from vaelora_tracker.core.ruleset import defends_unasked
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import counted
from vaelora_tracker.systems.vaelora import actions, hits, marks, pools
from vaelora_tracker.systems.vaelora.exchange import Guard, needs
from vaelora_tracker.systems.vaelora.house_rules import ARMOR, VICIOUS_EXPLODES
from vaelora_tracker.systems.vaelora.pools import Blow
from vaelora_tracker.systems.vaelora.sheet import (
    DEFENCES,
    Character,
    Defence,
    Fight,
    Simple,
    character,
    simple,
)

_VERBS = {"dodge": "dodges", "block": "blocks", "counter": "counters", "soak": "soaks"}
_SPARING = "`set {} soak=0` if they have no armour"


def penalty(who: Character) -> Term:
    """On their next active defence this round."""
    ordinal = {1: "second", 2: "third", 3: "fourth"}.get(who.defences, "further")
    return Term(f"{ordinal} defence", -2 * who.defences)


def _is_reactive(who: Character, defence: Defence) -> bool:
    item = {"block": who.shield, "counter": who.weapon}.get(defence)
    is_able = not who.down and not who.surprised and "Reactive" not in who.used
    return is_able and item is not None and "Reactive" in item.traits


def guard(fight: Fight, who: Character, defence: Defence, blow: Blow) -> Guard:
    ward = Term("Mystic Ward", blow.magic and who.carries("Mystic Ward"))
    if defence == "soak":
        return Guard(defence=defence, pool=pools.soaking(who, blow).plus(ward), cost="free")
    if defence == "dodge":
        pool = pools.dodging(who)
    elif defence == "block":
        pool = pools.blocking(who, blow)
    else:
        own = pools.blow_with(who, who.weapon)
        vicious = VICIOUS_EXPLODES.of(fight) == "yes"
        pool = pools.striking(who, own)
        pool = pools.attacking(pool, who, own, at_reach=blow.reach, vicious=vicious)
    pool = pool.plus(ward, penalty(who))
    cost = "Reactive" if _is_reactive(who, defence) else actions.paid_with(who, "minor") or ""
    soak = None
    if ARMOR.of(fight) == "also" and not blow.harmless:
        soak = pools.soaking(replace(who, used=(*who.used, defence)), blow)
    return Guard(defence=defence, pool=pool, cost=cost.title(), soak=soak)


def open_guards(fight: Fight, who: Character, blow: Blow) -> dict[Defence, Guard]:
    """The defences that the rules allow just now. Soak is always among them."""
    guards = {defence: guard(fight, who, defence, blow) for defence in DEFENCES}
    lists_no_shield = who.weapons and who.shield is None and who.block is None
    if lists_no_shield or not _has_shield(who, guards["block"]):
        del guards["block"]
    return {defence: one for defence, one in guards.items() if one.cost}


def _has_shield(who: Character, block: Guard) -> bool:
    return who.shield is not None or who.block is not None or not block.pool.known


def _best(fight: Fight, who: Character, blow: Blow, could_help: Callable[[Guard], bool]) -> Guard:
    """The most dice. A tie keeps the action, and no defence costs an attack that is to come."""
    guards = open_guards(fight, who, blow)
    needs_major = fight.running and (who.id == fight.active or who.id not in fight.passed)
    worthwhile = [
        one
        for name in ("counter", "dodge", "block")
        if (one := guards.get(name))
        and could_help(one)
        and not (needs_major and one.cost == "Major")
    ]

    def dice(one: Guard) -> int:
        return one.pool.size + one.pool.kept + (one.soak.size if one.soak else 0)

    return max((guards["soak"], *worthwhile), key=dice)


def choose(
    fight: Fight,
    table: Table,
    defender: Id,
    named: Defence | None,
    blow: Blow,
    threat: Lazy,
    odds: Callable[[Guard], str],
    could_help: Callable[[Guard], bool] = lambda guard: True,
    attacker: Character | None = None,
) -> Guard:
    """The named defence, else the standing choice, else the GM's. `threat` words the attack."""
    who = character(fight, defender)

    def option(one: Guard) -> Option:
        dice = counted(one.pool.size, "die", "dice") if one.pool.known else str(one.pool)
        public = f"{dice}, {one.cost}" if one.pool.known else one.cost
        return Option(
            one.defence, lambda: ", ".join(filter(None, (dice, one.cost, odds(one)))), public
        )

    guards: dict[Defence, Guard] = {}

    def choice() -> Choice | None:
        guards.update(open_guards(fight, who, blow))
        if not any(could_help(one) for one in guards.values() if one.defence != "soak"):
            return None
        return Choice(
            text=f"{threat()}: which defence?",
            options=[option(one) for one in guards.values()],
            default="soak",
            who=who,
            public="Choose your defence",
            takes_result=True,
            rollers=(who, attacker) if attacker else (who,),
        )

    if not (named or who.defend) and defends_unasked(fight, who):
        return _best(fight, who, blow, could_help)
    if not (named or who.defend):
        word = table.ask_or("soak", choice)
        if taken := next((one for one in guards.values() if one.defence == word), None):
            return taken
    chosen = guard(fight, who, named or who.defend or "soak", blow)
    return chosen if named or chosen.cost else guard(fight, who, "soak", blow)


def pay(fight: Fight, table: Table, defender: Id, chosen: Guard) -> Fight:
    who, defence = character(fight, defender), chosen.defence
    if defence == "soak":
        return fight
    if defence == "block" and not _has_shield(who, chosen):
        table.warn(f"{who.name} has no shield.")
    if not fight.running:
        return fight
    used = ["block"] * (defence == "block" and "block" not in who.used)
    if _is_reactive(who, defence):
        table.say("Reactive: ", who, " spends no action", tone="note")
        used.append("Reactive")
    else:
        fight = actions.spend(fight, table, defender, "minor")
        who = character(fight, defender)
    return fight.put(replace(who, defences=who.defences + 1, used=(*who.used, *used)))


def meet(
    fight: Fight,
    table: Table,
    attacker: Id,
    defender: Id,
    chosen: Guard,
    successes: int,
    *,
    all_or_nothing: bool = False,
) -> tuple[Fight, int]:
    """Roll the defence against an attack's successes, and return how many get past it."""
    pool, defence = chosen.pool, chosen.defence
    goal = successes if all_or_nothing and not chosen.soak else 1
    fight, result = marks.roll(
        fight,
        table,
        defender,
        pool,
        defence,
        (fight[defender], f" {_VERBS[defence]} against {successes}"),
        odds=lambda: needs(pool, successes, "to stop it"),
        matters=pool.can_reach(goal) and (successes > 0 or defence == "counter"),
        reminders=[_SPARING.format(fight[defender].tag)] * (defence == "soak" and not pool.known),
    )
    margin = successes - result.successes
    table.judge(defender, defence, margin <= 0, fight[attacker])
    if defence == "block":
        fight = _after_block(fight, table, attacker, defender, result, is_won=margin <= 0)
    if defence == "counter" and margin < 0:
        fight = _counter(fight, table, defender, attacker, result, -margin)
    fight = marks.side_effects(fight, table, defender, result)
    if margin > 0 and chosen.soak:
        soak = Guard(defence="soak", pool=chosen.soak, cost="free")
        return meet(fight, table, attacker, defender, soak, margin, all_or_nothing=all_or_nothing)
    if margin == 0 or (margin < 0 and defence != "counter"):
        table.say(fight[defender], " is unharmed", tone="good")
    return fight, max(margin, 0)


def _after_block(
    fight: Fight, table: Table, attacker: Id, defender: Id, result: marks.Result, *, is_won: bool
) -> Fight:
    who = character(fight, defender)
    if who.carries("Persistent") and who.kept_die is None and result.faces != ():
        face = result.faces[0] if result.faces else 5 if result.shows("persistent") else 1
        table.say("Persistent: ", who, " keeps the first die until `lower`", tone="note")
        fight = fight.put(replace(who, kept_die=face))
    if is_won and who.shield and "Sapping" in who.shield.traits:
        fight = hits.sap(fight, table, attacker)
    return fight


def _counter(
    fight: Fight, table: Table, striker: Id, target: Id, result: marks.Result, margin: int
) -> Fight:
    who = character(fight, striker)
    blow = pools.blow_with(who, who.weapon)
    if isinstance(fight[target], Simple):
        fight = fight.put(replace(simple(fight, target), attacker=striker, unmolested=False))
    fight = hits.land(fight, table, striker, target, blow, result, margin)
    return hits.break_armor(fight, table, target, blow, result)
