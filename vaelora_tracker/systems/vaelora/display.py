"""Roster rows and sheets."""

from vaelora_tracker.engine.places import has_zones
from vaelora_tracker.engine.requests import Term, total, write_terms
from vaelora_tracker.engine.rows import Row, RowTone, bar
from vaelora_tracker.engine.text import signed
from vaelora_tracker.systems.vaelora import actions, attacks, defences, pools, simple_enemies
from vaelora_tracker.systems.vaelora.gear import Gear
from vaelora_tracker.systems.vaelora.injuries import injuries_text
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import (
    ATTRIBUTES,
    DEFENCES,
    Character,
    Fight,
    Fighter,
    Simple,
)
from vaelora_tracker.systems.vaelora.simple_attacks import favoured
from vaelora_tracker.systems.vaelora.strikes import PLAIN, usual_strike

_TONES: dict[str, RowTone] = {"healthy": "well", "wounded": "hurt", "overwhelmed": "grave"}


def character_row(who: Character) -> Row:
    left = actions.left(who)
    notes = {
        f"defence −{2 * who.defences}": who.defences,
        f"soak −{who.broken}": who.broken,
        "may cleave": who.cleaves,
        f"keeps a {who.kept_die}": who.kept_die,
    }
    return Row(
        track=bar(who.injuries, who.max_health),
        figures=f"{who.injuries}/{who.max_health}",
        measure="Injuries",
        state="" if who.state == "healthy" else who.state.title(),
        tone="down" if who.down else _TONES[who.state],
        notes=tuple(note for note, applies in notes.items() if applies),
        resources=f"{'M' if 'major' in left else '·'} {'m' if 'minor' in left else '·'}",
    )


def _spent(who: Simple) -> str:
    return simple_enemies.armour_of(who) if who.cracked else ""


def _goes_for(fight: Fight, who: Simple) -> Fighter | None:
    """Its favoured target, unless zones may turn it to someone nearer."""
    target = favoured(fight, who)
    if target is None or target.id == who.target or not has_zones(fight):
        return target
    return target if target.id in who.engaged else None


def simple_row(fight: Fight, who: Simple) -> Row:
    goal = simple_enemies.dr(fight, who)
    if who.defeated:
        met = who.successes
        return Row(
            track=bar(met, met, "●"),
            figures=f"{met}/{met}",
            measure="Successes",
            state="Defeated",
            tone="down",
        )
    target = _goes_for(fight, who)
    adds = {name: f" {signed(value)}" for name, value in simple_enemies.dr_terms(fight, who)}
    traits = [trait + adds.get(trait, "") for trait in who.all_traits if trait != _spent(who)]
    notes = (target and f"→ {target.name}", *traits)
    return Row(
        track=bar(who.successes, goal, "●", "○"),
        figures=f"{who.successes}/{goal}",
        measure="Successes",
        tone="hurt" if who.successes else "well",
        notes=tuple(note for note in notes if isinstance(note, str) and note),
    )


def simple_sheet(fight: Fight, who: Simple) -> list[tuple[str, str]]:
    goal = simple_enemies.dr(fight, who)
    cost = simple_enemies.backlash_terms(fight, who)
    target = _goes_for(fight, who)
    adds, spent = write_terms(simple_enemies.dr_terms(fight, who)), _spent(who)
    backlash = injuries_text(total(cost))
    return [
        ("DR", f"{goal} ({who.dr} + {adds})" if adds else str(goal)),
        ("Successes", f"{who.successes}{', defeated' if who.defeated else ''}"),
        ("Deals", injuries_text(who.deals)),
        ("Backlash", f"{backlash} ({write_terms(cost)})" if cost[1:] else backlash),
        ("Traits", ", ".join(who.all_traits) + (spent and f" ({spent} is spent)")),
        ("Goes for", target.name if target else ""),
    ]


def speed_penalty(who: Character) -> list[Term]:
    armor, burden = who.armor, who.burden
    terms = [Term(armor.name, armor.dice)] if armor and burden.has_armor else []
    terms += burden.speed
    if who.has("hamstrung"):
        terms.append(Term("hamstrung", 2))
    return [term for term in terms if term.value]


def _gear(item: Gear | None) -> str:
    if item is None or not (item.dice or item.traits):
        return ""
    traits = f" ({', '.join(item.traits)})" if item.traits else ""
    return f"{item.name} +{item.dice}{traits}"


def pools_of(fight: Fight, who: Character) -> dict[str, Pool]:
    """Their usual attack and each defence that they have, by its label."""
    strike = usual_strike(who)
    armed = attacks.Armed(strike, pools.striking(who, strike))
    found = {
        "Attack": attacks.full_pool(fight, who.id, armed, (), (*strike.words, "attack", "action"))
    }
    for defence in DEFENCES:
        if defence != "block" or who.shield or who.block is not None:
            found[defence.title()] = defences.guard(fight, who, defence, PLAIN).pool
    return found


def derived(fight: Fight, who: Character) -> list[tuple[str, str]]:
    """What `add` reads back: Health, initiative, and the size of each pool that is known."""
    sizes = [
        (label, pool.dice_text)
        for label, pool in pools_of(fight, who).items()
        if pool.known and label != "Counter"
    ]
    return [("Health", str(who.max_health)), ("Initiative", f"{who.initiative:g}"), *sizes]


def character_sheet(fight: Fight, who: Character) -> list[tuple[str, str]]:
    slow = speed_penalty(who)
    late = [f" ({name} {signed(n)})" for name, n in who.burden.initiative if who.init is None]
    given = [name for name in ATTRIBUTES if who.given(name) is not None]
    return [
        ("Injuries", f"{who.injuries} of {who.max_health}, {who.state}"),
        *((label, str(pool)) for label, pool in pools_of(fight, who).items()),
        ("Initiative", f"{who.initiative}{''.join(late)}"),
        ("Weapon", _gear(who.weapon)),
        *(("Stowed", _gear(item)) for item in who.weapons if item is not who.weapon),
        ("Shield", _gear(who.shield)),
        ("Armour", _gear(who.armor)),
        ("Speed", f"−{total(slow)} ({write_terms(slow)})" if slow else ""),
        ("Attributes", ", ".join(f"{name.title()} {who.score(name)}" for name in given)),
    ]
