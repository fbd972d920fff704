"""5etools' nested entries and `{@tags}`, as the prose that its site prints."""

import re

from vaelora_tracker import limits
from vaelora_tracker.importers.d20_words import ABILITY_NAMES
from vaelora_tracker.importers.records import table_of, text_of

_TAG = re.compile(r"\{@(\w++) ?([^{}]*+)\}")
_FIXED = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
    "hitYourSpellAttack": "your spell attack modifier",
    "dcYourSpellSave": "your spell save DC",
}
_SHOWS_FIRST = ("filter", "link", "book", "adventure", "footnote", "color", "5etools", "skillCheck")
_ROLLS = ("dice", "damage", "autodice")


def _tag(found: re.Match[str]) -> str:
    tag, parts = found[1], found[2].split("|")
    first = parts[0].strip()
    if tag in ("atk", "atkr"):
        reach = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in first)
        means = " Weapon" * ("w" in first) + " Spell" * ("s" in first)
        return f"{reach}{means} Attack{' Roll' * (tag == 'atkr')}:"
    if tag == "actSaveFail":
        return {"1": "First ", "2": "Second ", "3": "Third "}.get(first, "") + "Failure:"
    if tag in _SHOWS_FIRST:
        return first.replace("_", " ") if tag == "skillCheck" else first
    worded = {
        **_FIXED,
        **dict.fromkeys(("hit", "d20"), f"+{first}" if first.isdigit() else first),
        "dc": f"DC {first}",
        "chance": f"{first} percent",
        "recharge": f"(Recharge {first}-6)" if first not in ("", "6") else "(Recharge 6)",
        "actSave": f"{ABILITY_NAMES.get(first, first)} Saving Throw:",
        "actSaveFailBy": f"Failure by {first} or More:",
    }
    shown_at = 1 if tag in _ROLLS else 4 if tag == "quickref" else 2
    return worded.get(tag) or "".join(parts[shown_at : shown_at + 1]) or first


def prose(entry: object) -> str:
    if isinstance(entry, list):
        return " ".join(filter(None, map(prose, entry)))
    if isinstance(entry, dict):
        table = table_of(entry)
        name = prose(table.get("name") or table.get("caption"))
        inner = [table.get(key) for key in ("entry", "entries", "items", "rows")]
        return prose([name + "." * (name[-1:] not in ".:"), *inner])
    text = text_of(entry)[: limits.LINE]
    # Tags nest, and the innermost go first.
    for _ in range(5):
        text = _TAG.sub(_tag, text)
    return " ".join(text.split())
