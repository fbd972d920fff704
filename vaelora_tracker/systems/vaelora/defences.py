"""Choosing a defence and paying for it (rules 17 and 19)."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.house_rules import defends_unasked, takes_best_defence
from vaelora_tracker.engine.order import is_nearby
from vaelora_tracker.engine.places import has_zones
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Lazy, Option, Term
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vaelora import actions, effects, pools
from vaelora_tracker.systems.vaelora.hooks import run_traits
from vaelora_tracker.systems.vaelora.house_rules import ARMOR
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import (
    ACTIVE_DEFENCES,
    DEFENCES,
    Character,
    Defence,
    Fight,
    Fighter,
    character,
)
from vaelora_tracker.systems.vaelora.strikes import Strike, usual_strike

UNDEFENDED = "undefended"
"""The word of an attack that allows no active defence."""
STANDING = "!"
"""After a defence's word, it makes that defence the standing choice."""


class Guard(Struct, frozen=True, kw_only=True):
    """One way to meet an attack, fixed before any die is rolled."""

    defence: Defence
    pool: Pool
    cost: str
    """The action that it takes, or what makes it free; empty if they cannot pay."""
    soak: Pool | None = None
    """What is rolled against whatever gets past, under `armor=also`."""

    @property
    def pools(self) -> tuple[Pool, ...]:
        return (self.pool, self.soak) if self.soak else (self.pool,)

    @property
    def known(self) -> bool:
        return all(pool.known for pool in self.pools)

    @property
    def dice(self) -> int:
        return sum([pool.size + pool.kept for pool in self.pools])


class Threat(NamedTuple):
    """An attack, as its target sees it when they choose their defence."""

    attacker: Fighter
    strike: Strike
    text: Lazy
    """The attack in words, for the GM."""
    public: Lazy
    """What the target's player is told that they face."""
    odds: Callable[[Guard], str]
    could_help: Callable[[Guard], bool]
    is_rolled: bool


class Paying(Struct):
    """The hook for the price of an active defence, run for the traits of its item."""

    who: Character
    free_by: str = ""


def _penalty(who: Character) -> Term:
    ordinal = {1: "second", 2: "third", 3: "fourth"}.get(who.defences, "further")
    return Term(f"{ordinal} defence", -2 * who.defences)


def _cost(who: Character, defence: Defence, strike: Strike) -> str:
    """The action that an active defence would take, or the trait or status that waives it."""
    if who.down or who.surprised:
        return ""
    if waivers := [name for name, one in _ordered(who, strike).items() if one == defence]:
        return waivers[0]
    item = who.shield if defence == "block" else who.weapon if defence == "counter" else None
    traits = (item.traits if item else ()) + effects.granted(who, (defence,))
    free_by = run_traits(Paying(who), traits).free_by if traits else ""
    return free_by or (actions.paid_with(who, "minor") or "").title()


def _ordered(who: Character, strike: Strike) -> dict[str, str]:
    """The defence that each `guard=` of theirs names against this strike."""
    return effects.values(who, "guard", (*ACTIVE_DEFENCES, *strike.words))


def guard(fight: Fight, who: Character, defence: Defence, strike: Strike) -> Guard:
    if defence == "soak":
        return Guard(defence=defence, pool=pools.soaking(who, strike), cost="free")
    if defence == "dodge":
        pool = pools.dodging(who, strike)
    elif defence == "block":
        pool = pools.blocking(who, strike)
    else:
        pool = pools.countering(fight, who, usual_strike(who), strike)
    soak, cost = None, _cost(who, defence, strike)
    if ARMOR.of(fight) == "also" and not strike.harmless:
        # What wards off magic has had its say in the active defence.
        mundane = replace(strike, words=tuple(word for word in strike.words if word != "magic"))
        soak = pools.soaking(replace(who, used=(*who.used, defence)), mundane)
    pool = replace(pool.plus(_penalty(who)), sources=(*pool.sources, cost))
    return Guard(defence=defence, pool=pool, cost=cost, soak=soak)


def may_block(who: Character) -> bool:
    """Whether they have a shield, as far as their sheet tells."""
    if who.shield is not None or who.block is not None:
        return True
    return not who.weapons and not pools.of_stats(who, ("presence", "shields")).known


def _can_counter(fight: Fight, who: Character, attacker: Fighter) -> bool:
    """Whether their weapon reaches the attacker. The scene is in every zone."""
    is_afar = not is_nearby(who, attacker) and attacker.id != SCENE and has_zones(fight)
    return not is_afar or usual_strike(who).ranged


def open_guards(fight: Fight, who: Character, threat: Threat) -> list[Guard]:
    """The defences that the rules allow just now. Soak is always the last."""
    allowed = {"block": may_block(who), "counter": _can_counter(fight, who, threat.attacker)}
    guards = [guard(fight, who, one, threat.strike) for one in DEFENCES if allowed.get(one, True)]
    return [one for one in guards if one.cost]


def _has_turn_to_come(fight: Fight, who: Character) -> bool:
    is_due = who.id not in fight.passed or who.id in (fight.active, *fight.waiting, *fight.sharing)
    return fight.running and (is_due or bool(who.readied))


def is_costless(fight: Fight, who: Character, one: Guard) -> bool:
    """Whether an active defence takes no action, or only one that is about to lapse unspent."""
    if one.defence == "soak" or not fight.running:
        return False
    return not _takes_action(one) or not _has_turn_to_come(fight, who)


def best(fight: Fight, who: Character, threat: Threat) -> Guard:
    """The defence with the most dice. A tie keeps the action, and none costs a turn's attack."""
    found = guard(fight, who, "soak", threat.strike)
    if who.is_blank and takes_best_defence(fight, who):
        return found
    keeps = [""]
    if _has_turn_to_come(fight, who):
        keeps += ["Major", "Minor"] if who.state == "overwhelmed" else ["Major"]
    for defence in ("counter", "dodge", "block"):
        if (
            _is_worth_a_look(fight, who, defence, threat)
            and _cost(who, defence, threat.strike) not in keeps
        ):
            one = guard(fight, who, defence, threat.strike)
            if one.dice > found.dice and threat.could_help(one):
                found = one
    return found


def _is_worth_a_look(fight: Fight, who: Character, defence: Defence, threat: Threat) -> bool:
    if defence != "counter":
        return defence == "dodge" or who.shield is not None or who.block is not None
    # A forecast risks no counter for those who would choose for themselves at the table.
    is_out_of_reach = threat.strike.ranged and not usual_strike(who).ranged
    if is_out_of_reach or not takes_best_defence(fight, who):
        return False
    return _can_counter(fight, who, threat.attacker)


def unasked(fight: Fight, who: Character, threat: Threat) -> Guard | None:
    """The defence that they take by a standing choice or by the policy; None if they are asked."""
    if who.defend:
        standing = guard(fight, who, who.defend, threat.strike)
        is_possible = who.defend != "counter" or _can_counter(fight, who, threat.attacker)
        return (
            standing if standing.cost and is_possible else guard(fight, who, "soak", threat.strike)
        )
    return best(fight, who, threat) if defends_unasked(fight, who) else None


def choose(
    fight: Fight, table: Table, defender: Id, named: str, threat: Threat
) -> tuple[Fight, Guard]:
    """Settle on a defence: a status's, else the named one, else their usual one, else the GM's."""
    who = character(fight, defender)
    if UNDEFENDED in threat.strike.said:
        named = named or "soak"
    elif not who.down:
        named = next(iter(_ordered(who, threat.strike).values()), named)
    if not named and (usual := unasked(fight, who, threat)):
        return fight, usual
    word = named or table.ask_or("soak", lambda: _question(fight, who, threat))
    defence = next(one for one in DEFENCES if word.startswith(one))
    if word.endswith(STANDING):
        table.say(
            who, f" will {defence} unasked; `set {who.tag} defend=` takes that back", tone="note"
        )
        fight = fight.put(replace(who, defend=defence))
    if defence == "counter" and not _can_counter(fight, who, threat.attacker):
        table.warn(f"{who.name}'s weapon does not reach {threat.attacker.name}'s zone.")
    return fight, guard(fight, who, defence, threat.strike)


def _question(fight: Fight, who: Character, threat: Threat) -> Choice | None:
    guards = open_guards(fight, who, threat)
    if not any(map(threat.could_help, guards[:-1])):
        return None

    def option(one: Guard) -> Option:
        cost = one.cost
        if is_costless(fight, who, one):
            cost = f"costs nothing: {'the spare ' if _takes_action(one) else ''}{cost}"
        public = f"{one.pool.dice_text}, {cost}" if one.pool.known else cost
        return Option(
            one.defence,
            lambda: ", ".join(filter(None, (one.pool.dice_text, cost, threat.odds(one)))),
            public,
        )

    return Choice(
        text=f"{threat.text()}: which defence?",
        options=[option(one) for one in guards],
        default="soak",
        who=who,
        public=f"Choose your defence. {threat.public()}",
        takes_result=True,
        may_stand=True,
        rollers=(who, threat.attacker) if threat.is_rolled else (who,),
    )


def pay(fight: Fight, table: Table, defender: Id, chosen: Guard) -> Fight:
    who, defence = character(fight, defender), chosen.defence
    if defence == "soak":
        return fight
    if defence == "block" and who.shield is None and who.block is None and chosen.pool.known:
        table.warn(f"{who.name} has no shield.")
    if not fight.running:
        return fight
    if _takes_action(chosen):
        fight = actions.spend(fight, table, defender, "minor")
    elif not who.has(chosen.cost):
        table.say(f"{chosen.cost}: ", who, " spends no action", tone="note")
    return fight.put(_counted(character(fight, defender), chosen))


def _takes_action(chosen: Guard) -> bool:
    return chosen.cost in ("", "Major", "Minor")


def _counted(who: Character, chosen: Guard) -> Character:
    used = ["block"] if chosen.defence == "block" else []
    used += [] if _takes_action(chosen) else [chosen.cost]
    return replace(who, defences=who.defences + 1, used=tuple(dict.fromkeys((*who.used, *used))))


def after_paying(fight: Fight, who: Character, chosen: Guard) -> Fighter:
    """The defender as this defence would leave them, for a preview."""
    if chosen.defence == "soak":
        return who
    counted = _counted(who, chosen)
    return actions.take("minor", fight, counted, 1) if _takes_action(chosen) else counted
