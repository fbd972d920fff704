"""Roster rows and sheets."""

from vaelora_tracker.engine.requests import Term, total, write_terms
from vaelora_tracker.engine.rows import Row, RowTone, bar
from vaelora_tracker.engine.text import signed
from vaelora_tracker.systems.vaelora import actions, attacks, defences, pools, simple_enemies
from vaelora_tracker.systems.vaelora.injuries import injuries_text
from vaelora_tracker.systems.vaelora.sheet import (
    ATTRIBUTES,
    DEFENCES,
    Character,
    Fight,
    Gear,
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
        f"in {who.zone}": who.zone,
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
    return simple_enemies.shield_of(who) if who.cracked else ""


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
    target = favoured(fight, who)
    adds = {name: f" {signed(value)}" for name, value in simple_enemies.dr_terms(fight, who)}
    traits = [trait + adds.get(trait, "") for trait in who.all_traits if trait != _spent(who)]
    notes = (target and f"→ {target.name}", who.zone and f"in {who.zone}", *traits)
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
    target = favoured(fight, who)
    adds, spent = write_terms(simple_enemies.dr_terms(fight, who)), _spent(who)
    rows = [
        ("DR", f"{goal} ({who.dr} + {adds})" if adds else str(goal)),
        ("Successes", f"{who.successes}{', defeated' * who.defeated}"),
        ("Deals", injuries_text(who.deals)),
        ("Backlash", injuries_text(total(cost)) + f" ({write_terms(cost)})" * (len(cost) > 1)),
        ("Traits", ", ".join(who.all_traits) + (spent and f" ({spent} is spent)")),
        ("Goes for", target.name if target else ""),
        ("Zone", who.zone),
    ]
    return [row for row in rows if row[1]]


def speed_penalty(who: Character) -> list[Term]:
    armor, burden = who.armor, who.burden
    terms = [Term(armor.name, armor.dice)] if armor and burden.has_armor else []
    terms += burden.speed
    return [term for term in terms if term.value]


def _gear(item: Gear | None) -> str:
    if item is None or not (item.dice or item.traits):
        return ""
    traits = f" ({', '.join(item.traits)})" if item.traits else ""
    return f"{item.name} +{item.dice}{traits}"


def character_sheet(fight: Fight, who: Character) -> list[tuple[str, str]]:
    strike = usual_strike(who)
    pool = pools.striking(who, strike)
    usual = attacks.Attack(attacker=who.id, targets=(), strike=strike, pool=pool)
    has_block = who.shield or who.block is not None
    guards = [
        (defence.title(), str(defences.guard(fight, who, defence, PLAIN).pool))
        for defence in DEFENCES
        if defence != "block" or has_block
    ]
    slow = speed_penalty(who)
    late = [f" ({name} {signed(n)})" for name, n in who.burden.initiative if who.init is None]
    given = [name for name in ATTRIBUTES if who.given(name) is not None]
    rows = [
        ("Injuries", f"{who.injuries} of {who.max_health}, {who.state}"),
        ("Initiative", f"{who.initiative}{''.join(late)}"),
        ("Attack", str(attacks.full_pool(fight, usual))),
        *guards,
        ("Defends by", who.defend or ""),
        ("Weapon", _gear(who.weapon)),
        *(("Stowed", _gear(item)) for item in who.weapons if item is not who.weapon),
        ("Shield", _gear(who.shield)),
        ("Armour", _gear(who.armor)),
        ("Speed", f"−{total(slow)} ({write_terms(slow)})" if slow else ""),
        ("Attributes", ", ".join(f"{name.title()} {who.score(name)}" for name in given)),
        (
            "Skills",
            ", ".join(f"{name.title()} {rank}" for name, rank in sorted(who.skills.items())),
        ),
        ("Zone", who.zone),
    ]
    return [row for row in rows if row[1]]
