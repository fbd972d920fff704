"""The numbers that Foundry's dnd5e system works out as it loads an actor, and does not export."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.records import list_of, text_of
from vaelora_tracker.importers.stat_blocks import ABILITY_NAMES

_SUM = re.compile(r"(?:[-+]?(?:[0-9]{0,4}d[0-9]{1,5}|[0-9]{1,6})(?![0-9d]))++")


def dig(record: object, path: str) -> Any:
    """The value at a dotted path, or None. Before Foundry 10, `system` was called `data`."""
    for key in path.split("."):
        if not isinstance(record, Mapping):
            return None
        record = record.get(key, record.get("data") if key == "system" else None)
    return record


class Actor:
    def __init__(self, record: Mapping[str, Any]) -> None:
        self.record = record
        self.name = text_of(record.get("name"))
        self.items = [item for item in list_of(record.get("items")) if isinstance(item, dict)]
        self.item_names = {text_of(item.get("_id")): text_of(item) for item in self.items}
        self.rating = stat_blocks.challenge(self.get("details.cr"))
        levels = (text_of(dig(item, "system.levels")) for item in self.items)
        self.level = sum(int(level) for level in levels if re.fullmatch("[0-9]{1,2}", level))
        self.proficiency = stat_blocks.proficiency(self.rating or str(self.level))
        self.casting = text_of(self.get("attributes.spellcasting")) or "int"

    def get(self, path: str) -> Any:
        return dig(self.record, f"system.{path}")

    def modifier(self, ability: str) -> int:
        ability = self.casting if ability in ("spell", "spellcasting") else ability
        score = text_of(self.get(f"abilities.{ability}.value"))
        return (int(score) - 10) // 2 if re.fullmatch("[0-9]{1,3}", score) else 0

    def dc(self, ability: str) -> int:
        return 8 + self.proficiency + self.modifier(ability)

    def formula(self, value: object, modifier: int = 0) -> str:
        """Dice and one number, as in `2d6 + 3`. What cannot be worked out is left as it is."""
        known = {"mod": modifier, "prof": self.proficiency, "attributes.prof": self.proficiency}
        known |= dict.fromkeys(("attributes.spell.dc", "attributes.spelldc"), self.dc("spell"))
        known["attributes.spell.attack"] = self.proficiency + self.modifier("spell")
        for key in ABILITY_NAMES:
            known |= {
                f"abilities.{key}.mod": self.modifier(key),
                f"abilities.{key}.dc": self.dc(key),
            }
        text = re.sub(r"@([\w.]+)", lambda at: str(known.get(at[1], at[0])), text_of(value)[:200])
        bare = re.sub(r"\[[^\]]*\]| ", "", text).replace("+-", "-").replace("++", "+").strip("+")
        if not _SUM.fullmatch(bare):
            return text
        terms = re.findall("[-+]?[0-9d]+", bare)
        dice = "".join(t if t[0] in "+-" else f"+{t}" for t in terms if "d" in t)
        number = sum(int(term) for term in terms if "d" not in term)
        whole = (dice + (f"{number:+}" if number or not dice else "")).lstrip("+")
        return re.sub(r"(?<=.)([-+])", r" \1 ", whole)

    def total(self, value: object, modifier: int = 0) -> int:
        """0 unless it comes to a plain number."""
        text = self.formula(value, modifier)
        return int(text) if re.fullmatch("-?[0-9]+", text) else 0


class Activity(NamedTuple):
    """One thing that an item does. Before dnd5e 4.0, the item itself held the only one or two."""

    id: str
    kind: str
    record: Mapping[str, Any]
    damage: str = ""
    """As printed, up to the last word `damage`."""
    bonus: int = 0
    reach: str = "Melee"
    is_spell: bool = False
    ability: str = ""
    dc: int = 0
    halves: bool = False


def damage_text(parts: Iterable[tuple[str, str]]) -> str:
    def printed(formula: str, kind: str) -> str:
        bare = formula.replace(" ", "")
        if "d" not in bare or not _SUM.fullmatch(bare):
            return f"{formula} {kind}".strip()
        terms = re.findall("([-+]?)([0-9]*)(?:d([0-9]+))?", bare)
        mean = sum(
            int(sign + (count or "1")) * ((int(sides) + 1) / 2 if sides else 1)
            for sign, count, sides in terms
            if count or sides
        )
        return f"{int(mean)} ({formula}) {kind}".strip()

    return " damage plus ".join(printed(formula, kind) for formula, kind in parts if formula)


def _part(actor: Actor, part: object, modifier: int, added: int = 0) -> tuple[str, str]:
    """`added` is what a weapon's own dice gain unasked."""
    if isinstance(part, list):
        formula, kind, *_ = [*map(text_of, part), "", ""]
        return actor.formula(f"{formula} + {added}", modifier) if formula else "", kind
    count, sides, bonus = (text_of(dig(part, key)) for key in ("number", "denomination", "bonus"))
    formula = " + ".join(filter(None, (f"{count or 1}d{sides}" if sides else "", bonus)))
    if dig(part, "custom.enabled"):
        formula = text_of(dig(part, "custom.formula"))
    if "d" in formula.replace("@mod", "") and "@mod" not in formula:
        formula += f" + {added}"
    kinds = " or ".join(map(text_of, list_of(dig(part, "types"))))
    return actor.formula(formula, modifier), kinds


def activities(actor: Actor, item: Mapping[str, Any]) -> list[Activity]:
    system, listed = dig(item, "system"), dig(item, "system.activities")
    if isinstance(listed, dict):
        return [
            _activity(actor, item, one, key, text_of(dig(one, "type")))
            for key, one in list(listed.items())[:50]
            if isinstance(one, dict)
        ]
    if not isinstance(system, dict):
        return []
    kinds = ["attack"] if text_of(system.get("actionType")).endswith("ak") else []
    kinds += ["save"] if dig(system, "save.ability") else []
    return [_activity(actor, item, system, "", kind) for kind in kinds or ["other"]]


def _activity(
    actor: Actor, item: Mapping[str, Any], one: Mapping[str, Any], key: str, kind: str
) -> Activity:
    action = text_of(one.get("actionType"))
    weapon = text_of(dig(item, "system.type.value"))
    reach = text_of(dig(one, "attack.type.value") or action) or (
        "r" if weapon.endswith("R") else "m"
    )
    if weapon == "natural" and dig(item, "system.range.long") and not dig(one, "attack.type.value"):
        reach = "r"
    is_spell = action.endswith("sak") or dig(one, "attack.type.classification") == "spell"
    marks = dig(item, "system.properties")
    is_fine = marks.get("fin") if isinstance(marks, dict) else "fin" in list_of(marks)
    usual = "spell" if is_spell else "dex" if reach[0] == "r" else "str"
    if not is_spell and (
        is_fine or (key and weapon == "natural" and not dig(one, "attack.type.value"))
    ):
        usual = max("str", "dex", key=actor.modifier)
    modifier = actor.modifier(text_of(dig(one, "attack.ability") or one.get("ability")) or usual)
    magic = actor.total(dig(item, "system.magicalBonus"))
    bonus = actor.total(dig(one, "attack.bonus") or one.get("attackBonus"), modifier)
    if not dig(one, "attack.flat"):
        is_proficient = text_of(dig(item, "system.proficient")) not in ("0", "no")
        bonus += modifier + magic + actor.proficiency * is_proficient
    listed = list_of(dig(one, "damage.parts") or one.get("healing"))[:20]
    parts = [
        _part(actor, part, modifier, magic * (not key and not at)) for at, part in enumerate(listed)
    ]
    if key and kind == "attack" and dig(one, "damage.includeBase") is not False:
        parts.insert(0, _part(actor, dig(item, "system.damage.base"), modifier, modifier + magic))
    by = text_of(dig(one, "save.dc.calculation") or dig(one, "save.scaling"))
    flat = actor.total(dig(one, "save.dc.formula") or dig(one, "save.dc"))
    saved = text_of(dig(one, "save.ability"))
    return Activity(
        key,
        kind,
        one,
        damage_text(parts),
        bonus,
        "Ranged" if reach[0] == "r" else "Melee",
        is_spell,
        ABILITY_NAMES.get(saved, saved),
        flat if by in ("", "flat") else actor.dc(by),
        dig(one, "damage.onSave") == "half",
    )
