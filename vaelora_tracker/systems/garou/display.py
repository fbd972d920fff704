"""A character on the roster and on their sheet."""

from collections.abc import Iterator

from vaelora_tracker.engine.rows import Row, RowTone
from vaelora_tracker.engine.text import counted, listed
from vaelora_tracker.systems.garou import actions, attacks, health, stances
from vaelora_tracker.systems.garou.sheet import LEVELS, TRAITS, Character, Fight

_MARKS = {"aggravated": "*", "lethal": "X", "bashing": "/"}
_ARMOR_CELLS = 4
_TONES: dict[str, RowTone] = {"healthy": "well", "bruised": "hurt", "wounded": "grave"}


def _box(who: Character, place: int) -> str:
    for kind, count in who.marks.items():
        if place < count:
            return _MARKS[kind]
        place -= count
    return "□"


def track(who: Character) -> str:
    """Draw armour's last few boxes, a bar, and then the nine of the body."""
    armor = "".join(_box(who, at) for at in range(max(who.armor - _ARMOR_CELLS, 0), who.armor))
    body = "".join(_box(who, who.armor + at) for at in range(len(LEVELS)))
    return f"{armor}|{body}" if armor else body


def _ties(fight: Fight, who: Character) -> list[str]:
    notes = []
    if partners := [fight[one].name for one in who.holds if one in fight]:
        notes.append(f"with {listed(partners)}")
    if who.between and all(one in fight for one in who.between):
        notes.append(f"{fight[who.between[0]].name} from {fight[who.between[1]].name}")
    return notes


def _fading(who: Character) -> str:
    left = health.span_text(health.FADES_IN - who.clocks.get("mortal", 0))
    return f"{who.permanent} permanent, next lost in {left}"


def _supplies(who: Character) -> Iterator[tuple[str, str]]:
    if who.state == "mortal":
        yield "Dying", _fading(who)
    if who.garou:
        yield "Form", who.form.title()
    for name in (*TRAITS, "rage"):
        if who.full(name):
            yield name.title(), f"{who.left(name)}/{who.full(name)}"


def row(fight: Fight, who: Character) -> Row:
    notes = _ties(fight, who)
    if who.shield and not who.shield_bonus:
        notes.append("shield destroyed")
    if who.state == "mortal":
        notes.append(_fading(who))
    return Row(
        track=track(who),
        figures=f"{who.marked}/{who.boxes}",
        measure="Damage",
        supplies=tuple(_supplies(who)),
        state="" if who.state == "healthy" else who.state.title(),
        tone=_TONES.get(who.state, "down"),
        columns=(
            f"Phys {who.left('physical')}",
            f"Rage {who.left('rage')}" if who.rage else "",
            who.form if who.garou else "",
        ),
        notes=tuple(notes),
        resources="" if who.down else _actions(who),
    )


def _actions(who: Character) -> str:
    """Draw a dot for each action up to the cap: spent, then affordable, then short of Rage."""
    left = max(who.action_cap - who.actions, 0)
    affordable = min(left, who.left("rage") + (not who.actions))
    if who.action_cap > 7:
        return f"●{min(affordable, 999_999)}"
    return "·" * (who.action_cap - left) + "●" * affordable + "○" * (left - affordable)


def _weapon(who: Character) -> str:
    amount, kind = attacks.harm_of(who, "melee" if who.armed else "brawl")
    if not who.armed:
        return f"unarmed: {amount} {kind}"
    flags = {"silver": who.silver, "gun": who.gun, "destroys shields": who.destroying}
    parts = [who.weapon, f"+{who.bonus or 0}", f"{amount} {kind}", *filter(flags.get, flags)]
    return ", ".join(filter(None, parts))


def _shield(who: Character) -> str:
    if not who.shield_bonus:
        return "destroyed" if who.shield else ""
    return f"+{who.shield}, {counted(who.shield_hits - who.dents, 'hit')} to destroy"


def sheet(fight: Fight, who: Character) -> list[tuple[str, str]]:
    def pools(*names: str) -> str:
        return ", ".join(f"{name.title()} {who.left(name)}/{who.full(name)}" for name in names)

    marks = [f"{count} {kind}" for kind, count in who.marks.items() if count]
    healing = [f"{kind} in {health.span_text(due)}" for kind, due in health.due_in(who).items()]
    mode = attacks.usual_mode(who)
    shape = f"{who.form} ({who.breed} breed), {'heals' if who.regenerates else 'does not heal'}"
    rows = [
        ("Health", ", ".join((f"{track(who)} {health.state_text(who)}", *marks))),
        ("Dying", _fading(who) if who.state == "mortal" else ""),
        ("Heals", ", ".join(healing)),
        ("Traits", pools(*TRAITS)),
        ("Rage", f"{who.left('rage')}/{who.rage}"),
        ("Abilities", pools(*sorted(who.abilities))),
        ("Initiative", str(who.initiative)),
        ("Actions", f"{who.actions} taken, at most {who.action_cap}"),
        ("Celerity", f"{who.hastened} taken of {who.celerity}" if who.celerity else ""),
        ("Form", shape if who.garou else "not Garou"),
        ("Weapon", _weapon(who)),
        ("Claws", f"{who.claws} aggravated, outside homid form" if who.claws else ""),
        ("Off hand", "" if who.offhand is None else f"+{who.offhand}"),
        ("Shield", _shield(who)),
        ("Armour", counted(who.armor, "health level") if who.armor else ""),
        (mode.title(), stances.attacking(fight, who, mode).text()),
        ("Dodge", stances.defending(fight, who, "dodge", "melee").text()),
        ("Parry", stances.defending(fight, who, "parry", "melee").text() if who.armed else ""),
        *(
            ("Negatives", f"{'' if item == 'self' else f'{item}: '}{', '.join(held)}")
            for item in ("self", *actions.ITEMS)
            if (held := who.negatives.get(item))
        ),
    ]
    return [(label, text) for label, text in rows if text]
