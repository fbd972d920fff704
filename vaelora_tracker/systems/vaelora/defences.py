"""Choosing, paying for and rolling a defence (rules 16 to 19)."""

from collections.abc import Callable

from msgspec import Struct

from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.house_rules import defends_unasked, takes_best_defence
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Lazy, Option, Term
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.vaelora import actions, hits, marks, modifying, pools
from vaelora_tracker.systems.vaelora.exchange import Guard, needs
from vaelora_tracker.systems.vaelora.hearing import hear
from vaelora_tracker.systems.vaelora.house_rules import ARMOR
from vaelora_tracker.systems.vaelora.sheet import (
    DEFENCES,
    Character,
    Defence,
    Fight,
    Fighter,
    Simple,
    character,
    simple,
)
from vaelora_tracker.systems.vaelora.strikes import Strike, usual_strike

_VERBS = {"dodge": "dodges", "block": "blocks", "counter": "counters", "soak": "soaks"}
_SPARING = "`set {} soak=0` if they have no armour"


class Paying(Struct):
    """An active defence is to be paid for. The traits of its item hear it."""

    who: Character
    free_by: str = ""


class Blocked(Struct):
    fight: Fight
    table: Table
    who: Id
    target: Id
    """The attacker."""
    result: marks.Result
    is_won: bool


def penalty(who: Character) -> Term:
    """On their next active defence this round."""
    ordinal = {1: "second", 2: "third", 3: "fourth"}.get(who.defences, "further")
    return Term(f"{ordinal} defence", -2 * who.defences)


def _free_by(who: Character, defence: Defence) -> str:
    """The trait by which this defence takes no action."""
    if who.down or who.surprised:
        return ""
    item = who.shield if defence == "block" else who.weapon if defence == "counter" else None
    traits = (item.traits if item else ()) + modifying.granted(who, (defence,))
    return hear(Paying(who), traits).free_by if traits else ""


def guard(fight: Fight, who: Character, defence: Defence, strike: Strike) -> Guard:
    if defence == "soak":
        return Guard(defence=defence, pool=pools.soaking(who, strike), cost="free")
    if defence == "dodge":
        pool = pools.dodging(who, strike)
    elif defence == "block":
        pool = pools.blocking(who, strike)
    else:
        own = usual_strike(who)
        pool = pools.attacking(fight, pools.striking(who, own), who, own, strike.held)
        pool = pools.defending(pool, who, defence, strike)
    cost = _free_by(who, defence) or (actions.paid_with(who, "minor") or "").title()
    soak = None
    if ARMOR.of(fight) == "also" and not strike.harmless:
        # What wards off magic has had its say in the active defence.
        mundane = replace(strike, said=tuple(word for word in strike.said if word != "magic"))
        soak = pools.soaking(replace(who, used=(*who.used, defence)), mundane)
    return Guard(defence=defence, pool=pool.plus(penalty(who)), cost=cost, soak=soak)


def open_guards(fight: Fight, who: Character, strike: Strike) -> dict[Defence, Guard]:
    """The defences that the rules allow just now. Soak is always among them."""
    guards = {defence: guard(fight, who, defence, strike) for defence in DEFENCES}
    lists_no_shield = who.weapons and who.shield is None and who.block is None
    if lists_no_shield or not _has_shield(who, guards["block"]):
        del guards["block"]
    return {defence: one for defence, one in guards.items() if one.cost}


def _has_shield(who: Character, block: Guard) -> bool:
    return who.shield is not None or who.block is not None or not block.pool.known


def _best(
    fight: Fight, who: Character, strike: Strike, could_help: Callable[[Guard], bool]
) -> Guard:
    """The most dice. A tie keeps the action, and no defence costs an attack that is to come."""
    guards = open_guards(fight, who, strike)
    needs_major = fight.running and (who.id == fight.active or who.id not in fight.passed)
    is_out_of_reach = strike.ranged and not usual_strike(who).ranged
    # A forecast risks no counter for those who would choose for themselves at the table.
    if is_out_of_reach or not takes_best_defence(fight, who):
        guards.pop("counter", None)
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
    strike: Strike,
    threat: Lazy,
    odds: Callable[[Guard], str],
    could_help: Callable[[Guard], bool] = lambda guard: True,
    attacker: Fighter | None = None,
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
        guards.update(open_guards(fight, who, strike))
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
        return _best(fight, who, strike, could_help)
    if not (named or who.defend):
        word = table.ask_or("soak", choice)
        if taken := next((one for one in guards.values() if one.defence == word), None):
            return taken
    chosen = guard(fight, who, named or who.defend or "soak", strike)
    return chosen if named or chosen.cost else guard(fight, who, "soak", strike)


def pay(fight: Fight, table: Table, defender: Id, chosen: Guard) -> Fight:
    who, defence = character(fight, defender), chosen.defence
    if defence == "soak":
        return fight
    if defence == "block" and not _has_shield(who, chosen):
        table.warn(f"{who.name} has no shield.")
    if not fight.running:
        return fight
    used = ["block"] * (defence == "block" and "block" not in who.used)
    if free_by := _free_by(who, defence):
        table.say(f"{free_by}: ", who, " spends no action", tone="note")
        used.append(free_by)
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
    """Roll the defence against an attack's successes, and return the attack's margin."""
    pool, defence = chosen.pool, chosen.defence
    own = usual_strike(character(fight, defender)) if defence == "counter" else None
    is_unknown = defence == "soak" and not pool.known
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
        reminders=lambda: [_SPARING.format(fight[defender].tag)] * is_unknown,
    )
    margin = successes - result.successes
    table.judge(defender, defence, margin <= 0, fight[attacker])
    if defence == "block":
        blocked = Blocked(
            fight, table, defender, attacker, result, margin <= 0 and attacker != SCENE
        )
        fight = hear(blocked, fight[defender].all_traits).fight
    if own:
        fight = modifiers.use_up(fight, table, defender, ("trait",), own.words)
    is_countered = margin < 0 and attacker != SCENE and own is not None
    if own and is_countered:
        fight = _counter(fight, table, defender, attacker, own, result, -margin)
    fight = marks.side_effects(fight, table, defender, result)
    if margin > 0 and chosen.soak:
        soak = Guard(defence="soak", pool=chosen.soak, cost="free")
        return meet(fight, table, attacker, defender, soak, margin, all_or_nothing=all_or_nothing)
    if margin <= 0 and not is_countered:
        table.say(fight[defender], " is unharmed", tone="good")
    return fight, margin


def _counter(
    fight: Fight, table: Table, who: Id, target: Id, own: Strike, result: marks.Result, margin: int
) -> Fight:
    if isinstance(fight[target], Simple):
        fight = fight.put(replace(simple(fight, target), attacker=who, unmolested=False))
    fight = hits.land(fight, table, who, target, own, result, margin)
    fight = hits.struck(fight, table, who, target, own, result)
    words = (*own.words, "counterattack")
    return trials.after_attack(fight, table, who, target, Decision(True, margin), words)
