"""Traits that work on whatever is held or worn."""

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.text import fold
from vaelora_tracker.systems.vaelora import modifying
from vaelora_tracker.systems.vaelora.checks import Checking
from vaelora_tracker.systems.vaelora.defences import Blocked
from vaelora_tracker.systems.vaelora.hearing import trait
from vaelora_tracker.systems.vaelora.manoeuvres import Planting
from vaelora_tracker.systems.vaelora.marks import SUCCESS
from vaelora_tracker.systems.vaelora.pools import Blocking, Facing, Mark, Soaking
from vaelora_tracker.systems.vaelora.sheet import Burden, character


@trait("Reach", Facing)
def reach(at: Facing, name: str) -> None:
    if at.strike.melee and name not in at.strike.held:
        at.pool = at.pool.plus(Term(name, -1))


@trait("Defensive", Soaking)
def defensive(at: Soaking, name: str) -> None:
    who = at.who
    ready = [item for item in who.equipped if not (item is who.shield and "block" in who.used)]
    if any(name in item.traits for item in ready) or name in modifying.granted(who):
        at.pool = at.pool.plus(Term(name, 1))


@trait("Persistent", Blocking, Blocked)
def persistent(at: Blocking | Blocked, name: str) -> None:
    if isinstance(at, Blocked):
        who, result = character(at.fight, at.who), at.result
        if who.kept_die is None and result.faces != ():
            face = result.faces[0] if result.faces else 5 if result.shows(name) else 1
            at.table.say(f"{name}: ", who, " keeps the first die until `lower`", tone="note")
            at.fight = at.fight.put(replace(who, kept_die=face))
    elif (kept := at.who.kept_die) is None:
        at.pool = replace(at.pool, marks=(Mark(name, SUCCESS), *at.pool.marks))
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
