"""How a combatant of a d20 game is shown."""

from vaelora_tracker.engine.requests import total, write_terms
from vaelora_tracker.engine.rows import Row, RowTone, bar
from vaelora_tracker.engine.text import signed
from vaelora_tracker.kit.d20 import effects, turn, weapons
from vaelora_tracker.kit.d20.declaring import Words, roll_words
from vaelora_tracker.kit.d20.game import D20Game
from vaelora_tracker.kit.d20.health import DECIDES
from vaelora_tracker.kit.d20.sheet import ABILITIES, SKILLS, Fight, Fighter
from vaelora_tracker.kit.d20.weapons import Weapon
from vaelora_tracker.kit.sheet import supplies
from vaelora_tracker.powers import modifiers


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


def row(game: D20Game, fight: Fight, who: Fighter) -> Row:
    tone: RowTone = "well"
    if who.down:
        tone = "grave" if who.state == "dying" else "down"
    elif 2 * who.hp <= who.max_hp:
        tone = "grave" if 4 * who.hp <= who.max_hp else "hurt"
    is_striking = who.attacks_left and fight.active == who.id
    temp = f"+{who.temp}" if who.temp else ""
    return Row(
        track=_death_saves(who) if who.state == "dying" else bar(who.hp, who.max_hp),
        figures=f"{who.hp}/{who.max_hp}{temp}",
        supplies=supplies(who, game.own_fields),
        state=who.state.title() if who.down else "",
        tone=tone,
        columns=(f"AC {total(game.armour(fight, who))}",),
        notes=(f"{who.attacks_left} more to strike",) if is_striking else (),
        resources=_resources(fight, who),
    )


def _with_bonuses(fight: Fight, who: Fighter, attack: Weapon) -> str:
    """An attack, and what their statuses and lasting powers add to it."""
    words = roll_words(attack, Words(), is_close=not attack.ranged)
    added = [
        f"{name} {value} {what}"
        for key, what in (("attack", "to hit"), ("harm", "damage"))
        for name, value in modifiers.values(fight, who, key, words).items()
        if value[0] in "+-"
    ]
    text = _attack_text(who, attack)
    return f"{text} ({', '.join(added)})" if added else text


def _attack_text(who: Fighter, attack: Weapon) -> str:
    if attack.damage or attack.name:
        return weapons.write_attack(attack)
    hit = who.modifier("str") if attack.hit is None else attack.hit
    return f"{hit:+}, unarmed for {max(1 + who.modifier('str'), 0)} unless damage is typed"


def _spell_numbers(who: Fighter) -> str:
    dc, hit, _ = who.spell_numbers
    shown = ("" if dc is None else f"DC {dc}", "" if hit is None else f"{signed(hit)} to hit")
    return ", ".join(filter(None, shown))


def _state(who: Fighter) -> str:
    if who.state == "dying":
        return f"dying {_death_saves(who)}"
    return who.state if who.down else ""


def _off_hand(game: D20Game, who: Fighter) -> str:
    if who.second_weapon is None:
        return ""
    second = weapons.off_hand(who.second_weapon, who.all_attacks[0], who.type)
    return f"{weapons.write_attack(second)}, {'bonus action' if game.offhand_cost else 'halved'}"


def sheet(game: D20Game, fight: Fight, who: Fighter) -> list[tuple[str, str]]:
    """The rows of the sheet that are derived. One with an empty text is not shown."""
    armour, speed = game.armour(fight, who), effects.speed(fight, who)
    scores = [f"{key.title()} {who.score(key)} ({signed(who.modifier(key))})" for key in ABILITIES]
    saves = [
        key for key in ABILITIES if key in who.saves or who.save_bonus(key) != who.modifier(key)
    ]
    skills = {name: who.skill_bonus(name) for name in (*who.skills, *SKILLS)}
    left = [cost for cost in ("action", "bonus", "interaction", "reaction") if getattr(who, cost)]
    temp = f", {who.temp} temporary" if who.temp else ""
    return [
        ("Hit points", f"{who.hp} of {who.max_hp}{temp}"),
        ("State", _state(who)),
        ("AC", f"{total(armour)} ({write_terms(armour)})" if armour[1:] else str(total(armour))),
        *(
            (attack.name or "Attack", _with_bonuses(fight, who, attack))
            for attack in who.all_attacks
        ),
        ("Off hand", _off_hand(game, who)),
        ("Attacks", f"{who.attacks_per_action} an action" if who.attacks_per_action > 1 else ""),
        ("Critical", f"{who.crit} or more" if who.crit < 20 else ""),
        ("Spells", _spell_numbers(who)),
        ("Speed", f"{speed} feet" if speed == who.speed else f"{speed} feet (usually {who.speed})"),
        ("Initiative", f"d20{signed(who.modifier('dex') + who.init_bonus)}"),
        ("Body", ", ".join(scores[:3])),
        ("Mind", ", ".join(scores[3:])),
        ("Saves", ", ".join(f"{key.title()} {signed(who.save_bonus(key))}" for key in saves)),
        ("Skills", ", ".join(f"{key} {signed(n)}" for key, n in skills.items() if n is not None)),
        ("Unspent", "" if who.down else ", ".join([*left, f"{turn.feet_left(fight, who)} feet"])),
    ]


def facts(game: D20Game, fight: Fight, who: Fighter) -> dict[str, object]:
    return {
        "ac": total(game.armour(fight, who)),
        "speed": effects.speed(fight, who),
        "movement": turn.feet_left(fight, who),
    }
