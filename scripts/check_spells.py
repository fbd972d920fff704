"""Check the shipped fifth-edition spells against a list of the SRD's, and print each difference.

    python -m scripts.check_spells SPELLS.json

The list is a JSON array in the form of the 5e-bits database. Each spell's level, casting time,
concentration, attack, save, damage type and dice at every slot or character level are compared.
"""

import json
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vaelora_tracker.powers.values import with_numbers

SHIPPED = Path(__file__).parents[1] / "content" / "5e" / "spells.toml"
_AMOUNT = re.compile(
    r'damage="([^"]+)"'
    r'|(?:damage=|harm="?\+|(?:damage|heal) (?:target|self) |roll |hp=\+)([-+d0-9]+)'
)


def counted(amount: str) -> Counter[str]:
    """An amount's dice by their sides, with its plain numbers under the empty name."""
    found = Counter[str]()
    for number, sides in re.findall(r"([0-9]+)(d[0-9]+)?", amount):
        found[sides] += int(number)
    return +found


def first_amount(text: str, slot: int, level: int) -> str:
    """What the spell first deals or heals. The caster's modifier is left out."""
    dice = sum(level >= step for step in (1, 5, 11, 17))
    numbers = {"slot": slot, "cantrip_dice": dice, "spell_mod": 0, "spell_hit": 0, "spell_dc": 10}
    found = _AMOUNT.search(with_numbers(text, numbers))
    return (found[1] or found[2]) if found else ""


def amounts(spell: dict[str, Any]) -> Iterator[tuple[str, int, int, str]]:
    """Each amount that the list gives, with a label, its slot and the caster's level."""
    damage = spell.get("damage", {})
    by_slot = damage.get("damage_at_slot_level") or spell.get("heal_at_slot_level", {})
    for slot, amount in by_slot.items():
        yield f"slot {slot}", int(slot), 1, amount
    for level, amount in damage.get("damage_at_character_level", {}).items():
        yield f"level {level}", 0, int(level), amount


def differences(text: str, spell: dict[str, Any]) -> Iterator[str]:
    terms = [term.strip() for term in text.partition(";")[0].split(",")]
    slot = next((int(term[-1]) for term in terms if term.startswith("1 slot")), 0)
    time = next((word for word in ("bonus", "reaction") if word in terms), "action")
    attack = re.search(r"attack target (melee|ranged)", text)
    save = re.search(r"save target (\w+)([^;]*)", text)
    listed_save = spell.get("dc", {})
    prose = " ".join(spell["desc"]).lower()
    # Some entries have their roll in the prose alone.
    told_attack = re.search("(melee|ranged) spell attack", prose)
    told_save = save and re.search(rf"\b({save[1]})[a-z]+ saving throw", prose)
    pairs = {
        "level": (slot, spell["level"]),
        "time": (time, spell["casting_time"].split()[1]),
        "concentration": ("concentration" in terms, spell["concentration"]),
        "attack": (
            attack and attack[1],
            spell.get("attack_type", attack and told_attack and told_attack[1]),
        ),
        "save": (
            save and save[1],
            listed_save.get("dc_type", {}).get("index", told_save and told_save[1]),
        ),
    }
    if save and "damage=" in save[2] and listed_save:
        pairs["half on a save"] = ("negates" not in save[2], listed_save["dc_success"] == "half")
    if type := spell.get("damage", {}).get("damage_type", {}).get("index"):
        pairs["type"] = (type if re.search(rf"\b{type}\b", text) else None, type)
    for what, (ours, theirs) in pairs.items():
        if ours != theirs:
            yield f"{what} is {ours}, and {theirs} in the list"
    for label, slot, level, theirs in amounts(spell):
        ours = first_amount(text, slot, level)
        if counted(ours) != counted(theirs):
            yield f"at {label} it is {ours or 'nothing'}, and {theirs} in the list"


def main(path: Path) -> int:
    listed = {spell["name"].lower(): spell for spell in json.loads(path.read_bytes())}
    shipped = tomllib.loads(SHIPPED.read_text(encoding="utf-8"))["power"]
    differing = 0
    for power in shipped:
        spell = listed.get(power["name"].lower())
        found = list(differences(power["does"], spell)) if spell else ["it is not in the list"]
        differing += bool(found)
        for difference in found:
            print(f"{power['name']}: {difference}")
    print(f"{len(shipped) - differing} of {len(shipped)} spells agree with the list.")
    return 1 if differing else 0


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1])))
