"""The traits of gear that a line of content cannot say. They act in the order written here."""

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.text import fold
from vaelora_tracker.systems.vaelora import criticals, effects
from vaelora_tracker.systems.vaelora.attacks import Felled
from vaelora_tracker.systems.vaelora.checks import Checking
from vaelora_tracker.systems.vaelora.defences import Paying
from vaelora_tracker.systems.vaelora.exchanges import Blocked
from vaelora_tracker.systems.vaelora.hits import Hit
from vaelora_tracker.systems.vaelora.hooks import trait
from vaelora_tracker.systems.vaelora.house_rules import VICIOUS_EXPLODES
from vaelora_tracker.systems.vaelora.injuries import afflict, kill
from vaelora_tracker.systems.vaelora.manoeuvres import Drawing, Planting
from vaelora_tracker.systems.vaelora.marks import ANY_SIX, PERSISTENT, SUCCESS
from vaelora_tracker.systems.vaelora.pools import Attacking, Battering, Blocking, Soaking
from vaelora_tracker.systems.vaelora.sheet import Burden, Character, character
from vaelora_tracker.systems.vaelora.strikes import Strike

# Of the item that a roll is made with


@trait("Ranged", Strike)
def ranged(strike: Strike, name: str) -> None:
    strike.ranged = True


@trait("Sweeping", Strike)
def sweeping(strike: Strike, name: str) -> None:
    strike.sweeps = name


@trait("Armor-breaking", Strike)
def armor_breaking(strike: Strike, name: str) -> None:
    strike.breaks = name


@trait("Quick", Drawing)
def quick(at: Drawing, name: str) -> None:
    at.free_by = name


@trait("Reactive", Paying)
def reactive(at: Paying, name: str) -> None:
    if name not in at.who.used:
        at.free_by = name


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
        if (six := at.result.face(ANY_SIX) if at.result else 0) != 0:
            who = at.fight[at.target]
            verdict = " is anchored, and holds" if who.has("anchored") else " is knocked back"
            at.table.say(f"{name}: {'' if six else 'on any 6, '}", who, verdict, tone="note")
    elif at.who.armor and at.who.armor.soft:
        at.pool = at.pool.plus(Term(f"{name} on soft armour", -at.pool.size))
        at.who = replace(at.who, armor=None)
    elif not at.pool.known:
        at.pool = at.pool.noting(f"{name}: soft armour gives no soak")


@trait("Piercing", Strike, Battering)
def piercing(at: Strike | Battering, name: str) -> None:
    if isinstance(at, Strike):
        at.pierces = name
    else:
        at.pool = at.pool.plus(Term(name, -1))


@trait("Cleaving", Felled)
def cleaving(at: Felled, name: str) -> None:
    who = at.fight[at.who]
    if at.fight.running and isinstance(who, Character):
        at.table.say(f"{name}: ", who, " may attack a foe nearby for free", tone="note")
        at.fight = at.fight.put(replace(who, cleaves=True))


# Of whatever is held or worn


@trait("Defensive", Soaking)
def defensive(at: Soaking, name: str) -> None:
    who = at.who
    ready = [item for item in who.equipped if not (item is who.shield and "block" in who.used)]
    if any(name in item.traits for item in ready) or name in effects.granted(who):
        at.pool = at.pool.plus(Term(name, 1))


@trait("Persistent", Blocking, Blocked)
def persistent(at: Blocking | Blocked, name: str) -> None:
    if isinstance(at, Blocked):
        who, result = character(at.fight, at.who), at.result
        faces = result.roll.rolled.faces
        if who.kept_die is None and faces != ():
            face = faces[0] if faces else result.face(PERSISTENT) or 1
            at.table.say(f"{name}: ", who, " keeps the first die until `lower`", tone="note")
            at.fight = at.fight.put(replace(who, kept_die=face))
    elif (kept := at.who.kept_die) is None:
        at.pool = replace(at.pool, marks=(PERSISTENT,), keeps=True).marking(at.pool.marks)
    elif at.pool.size:
        pool = at.pool.plus(Term(name, -1)).noting(f"and the kept {kept}")
        at.pool = replace(pool, kept=int(kept in SUCCESS))


@trait("Anchoring", Planting)
def anchoring(at: Planting, name: str) -> None:
    at.holds = True


@trait("Light", Burden)
def light(at: Burden, name: str) -> None:
    at.has_armor = False


@trait("Heavy", Burden)
def heavy(at: Burden, name: str) -> None:
    at.speed.append(Term(name, 1))


@trait("Bulky", Burden)
def bulky(at: Burden, name: str) -> None:
    at.speed.append(Term(name, 1))
    at.initiative.append(Term(name, -1))


@trait("Noisy", Checking)
def noisy(at: Checking, name: str) -> None:
    if at.who.armor and "stealth" in map(fold, at.stats):
        at.pool = at.pool.plus(Term(name, -at.who.armor.dice))


@trait("Flexible", Checking)
def flexible(at: Checking, name: str) -> None:
    if "agility" in at.stats:
        at.pool = at.pool.noting(f"{name}: no penalty from armour")
