"""Traits of the item that a roll is made with. Their order here is the order in which they act."""

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.systems.vaelora import criticals, pools
from vaelora_tracker.systems.vaelora.attacks import Felled, Reminding
from vaelora_tracker.systems.vaelora.defences import Blocked, Paying
from vaelora_tracker.systems.vaelora.hearing import trait
from vaelora_tracker.systems.vaelora.hits import Hit, Struck
from vaelora_tracker.systems.vaelora.house_rules import VICIOUS_EXPLODES
from vaelora_tracker.systems.vaelora.injuries import afflict, injure, kill
from vaelora_tracker.systems.vaelora.manoeuvres import Drawing
from vaelora_tracker.systems.vaelora.marks import ANY_SIX, SUCCESS, Rolling
from vaelora_tracker.systems.vaelora.pools import Attacking, Battering, Mark, Marking
from vaelora_tracker.systems.vaelora.sheet import Character, character
from vaelora_tracker.systems.vaelora.strikes import PLAIN, Wielding


@trait("Ranged", Wielding)
def ranged(at: Wielding, name: str) -> None:
    at.strike = replace(at.strike, ranged=True)


@trait("Sweeping", Wielding)
def sweeping(at: Wielding, name: str) -> None:
    at.strike = replace(at.strike, sweeps=name)


@trait("Quick", Drawing)
def quick(at: Drawing, name: str) -> None:
    at.free_by = name


@trait("Reactive", Paying)
def reactive(at: Paying, name: str) -> None:
    if name not in at.who.used:
        at.free_by = name


@trait("Brutal", Marking)
def brutal(at: Marking, name: str) -> None:
    if at.can_hit:
        at.pool = at.pool.marking(Mark(name, SUCCESS, harm=1))


@trait("Exploding", Marking)
def exploding(at: Marking, name: str) -> None:
    at.pool = at.pool.marking(Mark(name, (6,), explodes=True))


@trait("Balanced", Marking)
def balanced(at: Marking, name: str) -> None:
    if not isinstance(at.who, Character) or name not in at.who.used:
        at.pool = replace(at.pool, reroll=name)


@trait("Cooperative", Marking, Rolling)
def cooperative(at: Marking | Rolling, name: str) -> None:
    if isinstance(at, Marking):
        at.pool = at.pool.marking(Mark(name, SUCCESS))
    elif (helps := at.result.known(name)) is not False:
        when = "" if helps else "if the marked die succeeded, "
        at.table.say(f"{name}: {when}an ally of ", at.fight[at.who], " may gain a die", tone="note")


@trait("Risky", Marking, Rolling)
def risky(at: Marking | Rolling, name: str) -> None:
    if isinstance(at, Marking):
        at.pool = at.pool.marking(Mark(name, (1,)))
    elif at.result.shows(name):
        is_character = isinstance(at.fight[at.who], Character)
        at.fight = (
            injure(at.fight, at.table, at.who, 1, name)
            if is_character
            else at.table.ruleset.damage(at.fight, at.table, at.who, 1, name, None)
        )


@trait("Vicious", Attacking, Hit)
def vicious(at: Attacking | Hit, name: str) -> None:
    if isinstance(at, Attacking):
        if VICIOUS_EXPLODES.of(at.fight) == "yes":
            at.pool = replace(at.pool, explodes=True).noting(f"{name}: 6s explode")
        return
    if not isinstance(at.was, Character) or at.was.subdued:
        return
    if (victim := character(at.fight, at.target)).subdued:
        at.fight = at.fight.put(replace(victim, savaged=True))
        says = (f"{name} on ", victim, " (3–4 a critical, 5–6 death)")
        face = criticals.d6(at.table, name.lower(), *says, who=at.fight[at.striker]).value
        if face >= 5:
            at.fight = kill(at.fight, at.table, at.target, name)
        elif face >= 3:
            at.fight = criticals.roll(at.fight, at.table, at.target)


@trait("Stunning", Marking, Hit)
def stunning(at: Marking | Hit, name: str) -> None:
    if isinstance(at, Marking):
        at.pool = at.pool.marking(Mark(name, (6,))) if at.can_hit else at.pool
    elif at.result.known(name) if at.fight[at.target].down else at.result.shows(name):
        at.fight = afflict(at.fight, at.table, at.target, "stunned", f"{name}: no Minor action")


@trait("Sapping", Hit, Blocked)
def sapping(at: Hit | Blocked, name: str) -> None:
    if isinstance(at, Blocked):
        shield = character(at.fight, at.who).shield
        if not (at.is_won and shield and name in shield.traits):
            return
    why = f"{name}: −1 die on the next action"
    at.fight = afflict(at.fight, at.table, at.target, "sapped", why)


@trait("Blunt", Battering, Hit)
def blunt(at: Battering | Hit, name: str) -> None:
    if isinstance(at, Hit):
        if (six := at.result.known(ANY_SIX.name)) is not False:
            who = at.fight[at.target]
            verdict = " is anchored, and holds" if who.has("anchored") else " is knocked back"
            at.table.say(f"{name}: {'' if six else 'on any 6, '}", who, verdict, tone="note")
    elif at.who.armor and at.who.armor.soft:
        at.pool = at.pool.plus(Term(f"{name} on soft armour", -at.pool.size))
        at.who = replace(at.who, armor=None)
    elif not at.pool.known:
        at.pool = at.pool.noting(f"{name}: soft armour gives no soak")


@trait("Piercing", Wielding, Battering)
def piercing(at: Wielding | Battering, name: str) -> None:
    if isinstance(at, Wielding):
        at.strike = replace(at.strike, pierces=name)
    else:
        at.pool = at.pool.plus(Term(name, -1))


@trait("Armor-breaking", Reminding, Struck)
def armor_breaking(at: Reminding | Struck, name: str) -> None:
    if isinstance(at, Reminding):
        at.texts += ["any 6 breaks armour"] * at.has_soak
        return
    who = at.fight[at.target]
    if not isinstance(who, Character) or not at.fight.running:
        return
    matters = pools.soaking(who, PLAIN).can_reach(1) and not who.dead
    if at.result.shows(ANY_SIX.name) if matters else at.result.known(ANY_SIX.name):
        at.table.say(f"{name}: ", who, " has 1 soak die less this round", tone="note")
        at.fight = at.fight.put(replace(who, broken=who.broken + 1))


@trait("Cleaving", Felled)
def cleaving(at: Felled, name: str) -> None:
    who = at.fight[at.who]
    if at.fight.running and isinstance(who, Character):
        at.table.say(f"{name}: ", who, " may attack an adjacent foe for free", tone="note")
        at.fight = at.fight.put(replace(who, cleaves=True))
