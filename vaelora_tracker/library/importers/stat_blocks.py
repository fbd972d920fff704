"""A d20 stat block, from any tool, as a World of Vala sheet."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.core.fight import Side
from vaelora_tracker.core.library import Creature
from vaelora_tracker.core.text import fold, listed
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.importers import cells
from vaelora_tracker.library.importers.features import Feature
from vaelora_tracker.library.importers.reading import Reading
from vaelora_tracker.library.importers.records import list_of, number_of, text_of

GAME = "vala"
ABILITIES = ("str", "dex", "con", "int", "wis", "cha")

_TO_HIT = re.compile(r"([-+] ?[0-9]+) to hit|attack roll: ([-+] ?[0-9]+)")
_DICE = r"[0-9]+d[0-9]+(?: ?[-+] ?[0-9]+(?:d[0-9]+)?)*"
_DAMAGE = re.compile(rf"(?:(?:[0-9]+ ?)?\( ?({_DICE}) ?\)|({_DICE})|([0-9]+)) ([a-z]+)(?: damage)?")
_JOINED = re.compile(",? (?:plus|and) ")
_TIMES = ("two", "three", "four", "five", "six", "seven", "eight")
_CLAUSE = re.compile(r"\b(?:from|that|while|except)\b[^;]*|\([^)]*\)")


@dataclass
class StatBlock:
    name: str
    side: Side = "foe"
    numbers: dict[str, object] = field(default_factory=dict)
    """Keys of the sheet, with their values as the file has them."""
    speed: str = ""
    types: dict[str, object] = field(default_factory=dict)
    """Under `resist`, `weak` and `immune`: the printed text or a list of it, provisos and all."""
    features: list[Feature] = field(default_factory=list)
    """Its traits and its actions of every kind."""
    initiative: int | None = None
    """The whole modifier, where the block prints one."""
    facts: dict[str, str] = field(default_factory=dict)
    """By label, kept for `help`. `Legendary actions` may say how many it takes in a round."""


def types_of(data: Mapping[str, Any]) -> dict[str, object]:
    return {
        "resist": data.get("damageresistances"),
        "weak": data.get("damagevulnerabilities"),
        "immune": [data.get("damageimmunities"), data.get("conditionimmunities")],
    }


def bonus_key(family: str, name: str) -> str:
    name = name.lower().replace("-", " ").replace("_", " ")
    return f"save.{name[:3]}" if family == "save" else f"skill.{name}"


def creature(reading: Reading, block: StatBlock, base: Mapping[str, str] | None = None) -> Creature:
    """`base` is the sheet of the creature that the block builds on."""
    sheet = dict(base or {})
    for key, value in block.numbers.items():
        try:
            if (number := number_of(value, f"`{key}`")) is not None:
                sheet[key] = str(number)
        except Refusal as refusal:
            reading.left_out.add(str(refusal), block.name)
    if block.initiative is not None:
        sheet = total_initiative(sheet, block.initiative)
    for key in ("hp", "ac"):
        if key not in sheet:
            reading.guessed.add(f"no `{key}` is given, so the game's default is used.", block.name)
    if speeds := re.findall("([a-z]*) ?([0-9]+)", block.speed.lower()):
        walking = [int(feet) for way, feet in speeds if way in ("", "walk")]
        sheet["speed"] = str(max(walking, default=0) or max(int(feet) for _, feet in speeds))
    for key, value in block.types.items():
        if words := _types(reading, block.name, value):
            sheet[key] = ", ".join(words)
    reminders = [one.name for one in block.features if one.section != "action"]
    for action in (one for one in block.features if one.section == "action"):
        if attack := _attack(action):
            name = re.sub(r"\s*\(.*", "", action.name) or action.name
            is_taken = any(fold(key) == fold(f"attack.{name}") for key in sheet) and not base
            sheet[f"attack.{action.name if is_taken else name}"] = attack
        elif times := _times(action):
            sheet["attacks"] = str(times)
            reading.guessed.add(
                "Multiattack is read as a number of attacks, of any kind.", block.name
            )
        else:
            reminders.append(action.name)
    if reminders:
        sheet["note"] = ", ".join(filter(None, (sheet.get("note"), *reminders)))[: limits.LINE]
        reading.left_out.add(
            "traits, and actions that are not attacks, are not played by the rules. The note "
            "names them, and `help NAME` has their text.",
            block.name,
        )
    return Creature(name=block.name, side=block.side, sheet=sheet, help=_help(reading, block))


def _help(reading: Reading, block: StatBlock) -> str:
    facts = {"Speed": block.speed, **block.facts}
    parts = [f"{label}: {text.rstrip('.')}." for label, text in facts.items() if text]
    parts += [f"{one.name.upper()}: {one.text}" for one in block.features]
    text = " ".join(parts).strip()
    if len(text) > limits.LINE:
        reading.left_out.add(f"its text past {limits.LINE:,} characters.", block.name)
    return text[: limits.LINE].strip()


def _types(reading: Reading, name: str, value: object) -> list[str]:
    text = "; ".join(text_of(item) for part in list_of(value) for item in list_of(part)).lower()
    if _CLAUSE.search(text):
        reading.guessed.add(
            "a type's proviso, such as “from nonmagical weapons”, is dropped.", name
        )
    words = (word.strip(" .") for word in re.split(r"[,;]|\band\b", _CLAUSE.sub("", text)))
    words = (word.removeprefix("nonmagical ").removesuffix(" damage") for word in words)
    return list(dict.fromkeys(word for word in words if cells.value(word) not in ("", "none")))


def _attack(action: Feature) -> str:
    """As `attack.NAME=` takes it. The text leads: lists of damage mix in what a save avoids."""
    text = cells.value(action.text).lower()
    found = _TO_HIT.search(text)
    if found is None and not (action.bonus and action.damage):
        return ""
    bonus = (found[1] or found[2]).replace(" ", "") if found else f"{action.bonus:+}"
    hit = re.search(r"hit ?: ?", text)
    parts, at = [], hit.end() if hit else len(text)
    while damage := _DAMAGE.match(text, at):
        amount = (damage[1] or damage[2] or damage[3]).replace(" ", "")
        parts.append(amount if damage[4] == "damage" else f"{amount} {damage[4]}")
        joined = _JOINED.match(text, damage.end())
        at = joined.end() if joined else len(text)
    kind = text[: found.start()] if found else ""
    marks = ["ranged"] * ("ranged" in kind and "melee" not in kind) + ["spell"] * ("spell" in kind)
    dealt = " + ".join(parts) or ("" if hit else action.damage)
    return " ".join(filter(None, (bonus, dealt, *marks)))


def _times(action: Feature) -> int:
    pattern = rf"(?:makes|make|attacks) (?:either )?({'|'.join(_TIMES)}|twice|[2-8])\b"
    found = re.search(pattern, action.text.lower())
    if not found or not fold(action.name).startswith("multiattack"):
        return 0
    return (
        int(found[1]) if found[1].isdigit() else _TIMES.index(found[1].replace("twice", "two")) + 2
    )


def total_initiative(sheet: Mapping[str, str], modifier: int) -> dict[str, str]:
    """The sheet with this whole modifier. Its own key holds only what Dexterity does not give."""
    return {**sheet, "init_bonus": str(modifier - (int(sheet.get("dex", 10)) - 10) // 2)}


def pass_over(reading: Reading, name: str, data: Mapping[str, Any], known: Iterable[str]) -> None:
    if unknown := sorted(set(data) - set(known)):
        keys = listed([f"`{key[:40]}`" for key in unknown], most=20)
        reading.left_out.add(f"{keys}, which the sheet has no place for.", name)
