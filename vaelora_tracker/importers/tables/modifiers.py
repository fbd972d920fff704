"""Reads a d20 game's columns of modifiers and of attacks in pieces into sheet keys."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.cells import ABILITY_KEYS

INITIATIVE = "init modifier"
"""The whole modifier, with Dexterity's in it."""

_SHORT = {**ABILITY_KEYS, **{key: key for key in ABILITY_KEYS.values()}}
_MODIFIER = {"mod", "mods", "modifier", "modifiers", "bonus"}
_ATTACK = {"att", "atk", "attk", "atks", "attack", "attacks", "hit", "tohit"}
_NUMBER_OF = {"num", "number", "no", "nr", "n", "count", "qty"}
_DAMAGE = {"dmg", "dam", "damage"}
_DIE = {"die", "dice"}
_DAMAGE_DICE, _DAMAGE_DIE, _DAMAGE_MODIFIER = "damage dice", "damage die", "damage modifier"
_SAVE = {"save", "saves", "saving", "throw", "throws", "st"}
_NUMBER = re.compile(r"(?:1?d20 ?(?=[-+]))?([-+]?[0-9]{1,3})(?: ?\( ?([-+]?[0-9]{1,3}) ?\))?")


@cache
def is_d20(ruleset: Ruleset[Any]) -> bool:
    return {"init_bonus", *ABILITY_KEYS.values()} <= {field.key for field in ruleset.fields}


def key_for(words: Sequence[str]) -> str:
    """Return the key for a heading such as `Dex Mod` or `str_save`, given in words; or empty."""
    if key := _attack_key(set(words) - {"of", "to", "per", "action", "round", "turn"}):
        return key
    rest = [word for word in words if word not in _MODIFIER | _SAVE]
    if len(rest) == len(words) or len(rest) != 1:
        return ""
    if rest[0] in ("init", "ini", "initiative"):
        return INITIATIVE
    ability = _SHORT.get(rest[0], "")
    return ability and (f"save.{ability}" if _SAVE & set(words) else f"{ability} modifier")


def _attack_key(words: set[str]) -> str:
    """Return the key for a heading such as `hit_mod`, `att_num` or `Dmg Die`, or nothing."""
    if words & _DAMAGE:
        rest = words - _DAMAGE - _ATTACK
        if rest & _NUMBER_OF and rest <= _NUMBER_OF | _DIE:
            return _DAMAGE_DICE
        if rest and rest <= _DIE | {"size", "sides"}:
            return _DAMAGE_DIE
        if rest and rest <= _MODIFIER:
            return _DAMAGE_MODIFIER
        return {frozenset(): "damage", frozenset({"type"}): "type"}.get(frozenset(rest), "")
    rest = words - _ATTACK
    if words & _ATTACK and rest and rest <= _NUMBER_OF:
        return "attacks"
    return "hit" if words & _ATTACK and rest and rest <= _MODIFIER else ""


def _damage(sheet: dict[str, str]) -> str:
    """Take the columns that give damage in pieces out of a row, and return them as one roll."""
    count, die, modifier = (
        sheet.pop(key, "") for key in (_DAMAGE_DICE, _DAMAGE_DIE, _DAMAGE_MODIFIER)
    )
    dice = sheet.get("damage", "")
    if count and re.fullmatch("d?[0-9]+", die):
        dice = f"{count}d{die.removeprefix('d')}"
    elif die or count:
        # A bare number could be the sides or the count, and is left for the sheet to refuse.
        dice = dice or (die if "d" in die and not count else f"{count or '?'}d{die or '?'}")
    if not (dice and modifier.strip("+0")) or re.search("[-+] ?[0-9]+(?![0-9d])", dice):
        return dice
    amount, _, type = re.sub(" ?([-+]) ?", r"\1", dice).partition(" ")
    return f"{amount}{modifier if modifier[0] in '+-' else f'+{modifier}'} {type}".strip()


def key_by_values(key: str, texts: Sequence[str]) -> str:
    """Return a column's key. Under a bare `Dex` or `Init`, signs show modifiers."""
    if key == "init_bonus":
        return INITIATIVE
    if key not in ("init", *ABILITY_KEYS.values()):
        return key
    found = [one for text in texts if (one := _NUMBER.fullmatch(cells.value(text)))]
    signs, numbers = {one[1][0] for one in found}, [int(one[1]) for one in found]
    is_small = bool(numbers) and max(numbers) <= 10
    if key == "init":
        return INITIATIVE if "+" in signs or ("-" in signs and is_small) else key
    is_tiny = len(numbers) > 2 and max(numbers) <= 5 and not any(one[2] for one in found)
    return f"{key} modifier" if is_tiny or (is_small and signs & set("+-0")) else key


def as_sheet(values: dict[str, str]) -> tuple[dict[str, str], list[str]]:
    """Return a row with its modifiers turned into sheet keys, and the guesses that this took."""
    sheet, guesses = dict(values), []
    if damage := _damage(sheet):
        sheet["damage"] = damage
    for key in ABILITY_KEYS.values():
        modifier = sheet.pop(f"{key} modifier", "")
        if sheet.get(key, "").startswith(("+", "-")):
            modifier = sheet.pop(key)
        found = _NUMBER.fullmatch(modifier)
        if key in sheet or not modifier:
            continue
        if found is None:
            sheet[key] = modifier
        elif found[2] and found[2].isdigit():
            sheet[key] = found[2]
        else:
            sheet[key] = str(10 + 2 * int(found[1]))
            guesses.append("a modifier is stored as the even score that gives it.")
    if modifier := sheet.pop(INITIATIVE, ""):
        found, score = _NUMBER.fullmatch(modifier), _NUMBER.fullmatch(sheet.get("dex", "10"))
        from_dexterity = (int(score[1]) - 10) // 2 if score else 0
        sheet["init_bonus"] = str(int(found[1]) - from_dexterity) if found else modifier
        if from_dexterity:
            guesses.append("the initiative modifier is the whole bonus, with Dexterity's in it.")
    return sheet, guesses
