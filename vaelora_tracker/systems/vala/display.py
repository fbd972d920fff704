"""How a combatant of Vala is shown."""

from vaelora_tracker.engine.requests import total, write_terms
from vaelora_tracker.engine.rows import Row, RowTone, bar
from vaelora_tracker.engine.text import signed
from vaelora_tracker.systems.vala import conditions, effects, turn, weapons
from vaelora_tracker.systems.vala.health import DECIDES
from vaelora_tracker.systems.vala.sheet import ABILITIES, Attack, Fight, Fighter


def glance(who: Fighter) -> str:
    if who.down:
        return "unconscious" if who.state == "stable" else who.state
    return "unhurt" if who.hp == who.max_hp else "hurt" if 2 * who.hp > who.max_hp else "badly hurt"


def _resources(fight: Fight, who: Fighter) -> str:
    if who.down:
        return ""
    has_action = (who.action or who.attacks_left) and not turn.barred(fight, who, "action")
    marks = (has_action, turn.can(fight, who, "bonus"), turn.can(fight, who, "reaction"))
    letters = "".join(letter if has else "·" for letter, has in zip("ABR", marks, strict=True))
    return f"{letters} {min(turn.feet_left(fight, who), 999)}"


def _death_saves(who: Fighter) -> str:
    return f"✓{bar(who.successes, DECIDES, '●', '○')} ✗{bar(who.failures, DECIDES, '●', '○')}"


def row(fight: Fight, who: Fighter) -> Row:
    tone: RowTone = "well"
    if who.down:
        tone = "grave" if who.state == "dying" else "down"
    elif 2 * who.hp <= who.max_hp:
        tone = "grave" if 4 * who.hp <= who.max_hp else "hurt"
    mana = f"mana {who.mana}/{who.max_mana}" if who.max_mana else ""
    notes = []
    if who.attacks_left and fight.active == who.id:
        notes.append(f"{who.attacks_left} more to strike")
    return Row(
        track=_death_saves(who) if who.state == "dying" else bar(who.hp, who.max_hp),
        figures=f"{who.hp}/{who.max_hp}" + f"+{who.temp}" * bool(who.temp),
        supplies=(("Mana", f"{who.mana}/{who.max_mana}"),) if who.max_mana else (),
        state=who.state.title() if who.down else "",
        tone=tone,
        columns=(f"AC {total(conditions.armour(fight, who))}", mana),
        notes=tuple(notes),
        resources=_resources(fight, who),
    )


def _attack_text(who: Fighter, attack: Attack) -> str:
    if attack.damage or attack.name:
        return weapons.write_attack(attack)
    hit = who.modifier("str") if attack.hit is None else attack.hit
    return f"{hit:+}, unarmed for {max(1 + who.modifier('str'), 0)} unless damage is typed"


def _spell_numbers(who: Fighter) -> str:
    dc = "" if who.spell_dc is None else f"DC {who.spell_dc}"
    hit = "" if who.spell_hit is None else f"{signed(who.spell_hit)} to hit"
    return ", ".join(filter(None, (dc, hit)))


def sheet(fight: Fight, who: Fighter) -> list[tuple[str, str]]:
    armour, attacks = conditions.armour(fight, who), weapons.attacks_of(who)
    speed = effects.speed(fight, who)
    scores = [f"{key.title()} {who.score(key)} ({signed(who.modifier(key))})" for key in ABILITIES]
    left = [cost for cost in ("action", "bonus", "interaction", "reaction") if getattr(who, cost)]
    second = weapons.second_weapon(who, attacks[0])
    rows = [
        ("HP", f"{who.hp} of {who.max_hp}" + f", {who.temp} temporary" * bool(who.temp)),
        ("State", who.state * who.down + f" {_death_saves(who)}" * (who.state == "dying")),
        ("AC", f"{total(armour)}" + f" ({write_terms(armour)})" * (len(armour) > 1)),
        ("Mana", f"{who.mana} of {who.max_mana}" * bool(who.max_mana)),
        ("Spells", _spell_numbers(who)),
        ("Level", str(who.level)),
        ("Speed", f"{speed} feet" + f" (usually {who.speed})" * (speed != who.speed)),
        ("Initiative", f"d20{signed(who.modifier('dex') + who.init_bonus)}"),
        ("Body", ", ".join(scores[:3])),
        ("Mind", ", ".join(scores[3:])),
        ("Saves", ", ".join(f"{key.title()} {signed(n)}" for key, n in who.saves.items())),
        ("Skills", ", ".join(f"{key} {signed(n)}" for key, n in who.skills.items())),
        *((attack.name or "Attack", _attack_text(who, attack)) for attack in attacks),
        ("Off hand", f"{weapons.write_attack(second)}, halved" * (who.offhand is not None)),
        ("Attacks", f"{who.attacks_per_action} an action" * (who.attacks_per_action > 1)),
        ("Resists", ", ".join(who.resist)),
        ("Weak to", ", ".join(who.weak)),
        ("Immune", ", ".join(who.immune)),
        ("Absorbs", ", ".join(who.absorb)),
        ("Element", who.element),
        ("Seismic", "yes" * who.seismic),
        ("Unspent", ", ".join([*left, f"{turn.feet_left(fight, who)} feet"]) * (not who.down)),
    ]
    return [(label, text) for label, text in rows if text]


def facts(fight: Fight, who: Fighter) -> dict[str, object]:
    return {
        "state": who.state,
        "hp": who.hp,
        "max_hp": who.max_hp,
        "temp": who.temp,
        "ac": total(conditions.armour(fight, who)),
        "mana": who.mana,
        "max_mana": who.max_mana,
        "action": who.action,
        "bonus": who.bonus,
        "interaction": who.interaction,
        "reaction": who.reaction,
        "speed": effects.speed(fight, who),
        "movement": turn.feet_left(fight, who),
        "successes": who.successes,
        "failures": who.failures,
    }
