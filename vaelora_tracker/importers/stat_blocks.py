"""Turns a d20 stat block, from any tool, into a creature's sheet."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.fight import Side
from vaelora_tracker.engine.library import ON_THE_SHEET, Creature, PowerEntry
from vaelora_tracker.engine.text import fold, listed
from vaelora_tracker.errors import OverLimit, Refusal
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.cells import ABILITY_KEYS
from vaelora_tracker.importers.prose import defences, entries, usage, wording
from vaelora_tracker.importers.prose.draft import GameRules
from vaelora_tracker.importers.prose.entries import EntryResult
from vaelora_tracker.importers.prose.features import Feature
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import number_of, text_of
from vaelora_tracker.powers.text import read_power

SIZES = ("Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan")
ABILITY_NAMES = {key: name.title() for name, key in ABILITY_KEYS.items()}
_FRACTIONS = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}


def size_named(text: str) -> str:
    """Return `Medium` for `M` or `med`."""
    return next((size for size in SIZES if text[:1].upper() == size[0]), text)


def challenge(value: object) -> str:
    text = re.sub(r"(\.[0-9]*?)0+$", r"\1", text_of(value)[:100]).removesuffix(".")
    return _FRACTIONS.get(text, text)


def bonuses(family: str, text: str) -> dict[str, object]:
    """Return the sheet's keys for `Dex +4, Con +3`.

    An item with no number is kept, to be reported.
    """
    found: dict[str, object] = {}
    for item in re.split(r"[,;]|(?<=[0-9]) (?=[A-Z])", cells.value(text[:1000])):
        if one := re.fullmatch(r"(\D+?)[.:]? ?([-+]?) ?([0-9]+.*)", item.strip(" .")):
            found[bonus_key(family, one[1].strip())] = one[2] + one[3]
        elif cells.value(item.strip(" .")).lower() not in ("", "none"):
            found[bonus_key(family, item.strip())] = item.strip()
    return found


def spell_level(level: int, slots: str, spells: str) -> str:
    """Return a line of a Spellcasting trait, as it is printed."""
    if not level:
        return f"Cantrips (at will): {spells}"
    return f"{ordinal(level)} level ({slots or 0} slots): {spells}"


def ordinal(number: int) -> str:
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(number, f"{number}th")


def proficiency(rating: str) -> int:
    """Return the proficiency bonus of a challenge rating or a level."""
    return 2 + max(int(rating) - 1, 0) // 4 if re.fullmatch("[0-9]{1,2}", rating) else 2


def distances(ways: Mapping[str, object]) -> str:
    """Return `walk 30 ft., fly 60 ft.`, from those of the values that are distances."""
    feet = {way: cells.value(text_of(value)) for way, value in ways.items()}
    return ", ".join(f"{way} {n} ft." for way, n in feet.items() if n.isdigit() and n != "0")


USUAL_GAME = "5e"
"""The game whose stat blocks these are. Any other d20 game can read them too."""
ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
CREATURE_TYPE = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity"
    "|ooze|plant|undead"
)
MOST_FEATURES = 200
VARIANT_LEFT_OUT = "a variant or a sidebar. If you want its rules, give them with `power`."
_VARIANT = re.compile(r"(?i)variant\b|optional\b")
_DAMAGE_TYPE = re.compile(r"(?i)[0-9]\)? (?:points of )?(?:magical )?([a-z]+) damage")
_DEFENCES = {"resist": "Resistance", "weak": "Vulnerability", "immune": "Immunity"}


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
    """Build the creature. `base` is the sheet of the one that the block builds on."""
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
    kinds = re.findall(rf"\b({CREATURE_TYPE})s?\b", block.facts.get("Type", "").lower())
    if kinds and "kind" in _keys(reading):
        sheet["kind"] = kinds[0]
    left = _add_defences(reading, block, sheet)
    reading.learn_damage_types(_damage_types(block, sheet))
    _add_mechanics(reading, block, sheet, left)
    return Creature(name=block.name, side=block.side, sheet=sheet, help=_help(reading, block))


def _damage_types(block: StatBlock, sheet: Mapping[str, str]) -> Iterator[str]:
    """Yield the damage types that a stat block's entries and defences name."""
    for feature in block.features:
        yield from map(wording.damage_type, _DAMAGE_TYPE.findall(feature.text))
        yield from re.findall(rf"\b({wording.TYPE}) damage", feature.text.lower())
        yield from re.findall(wording.TYPE, feature.damage)
    for key in _DEFENCES.keys() & sheet.keys():
        words = (item.rpartition(" ")[2] for item in sheet[key].split(", "))
        yield from (word for word in words if key != "immune" or word in wording.TYPES)


def _add_defences(reading: Reading, block: StatBlock, sheet: dict[str, str]) -> list[Feature]:
    """Put the defences on the sheet. Those that it cannot hold are returned as traits."""
    left = []
    for key, value in block.types.items():
        words, unread, spells = defences.read(value)
        for spell in spells:
            reading.assumed.add(f"its {spell} has been cast.", block.name)
        if words:
            sheet[key] = ", ".join(words)
        if unread:
            name = _DEFENCES[key]
            left.append(
                Feature(name, f"{name}, when it takes damage: {', '.join(unread)}.", "trait")
            )
    return left


def _add_mechanics(
    reading: Reading, block: StatBlock, sheet: dict[str, str], more: list[Feature]
) -> None:
    if len(block.features) > MOST_FEATURES:
        raise OverLimit(f"It is over the limit of {MOST_FEATURES} traits and actions.")
    features = [one for one in block.features if not _VARIANT.match(one.name)]
    if len(features) < len(block.features):
        reading.left_out.add(VARIANT_LEFT_OUT, block.name)
    mechanics = entries.read(
        block.name, [*features, *more], sheet, game_of(reading), reading.accepts
    )
    sheet |= mechanics.sheet
    if any(feature.section in ("legendary", "mythic") for feature in features):
        uses = usage.legendary_uses(block.facts.get("Legendary actions", ""))
        sheet["counter.legendary"] = f"{uses}/{uses} per=turn"
    results = []
    for result in mechanics.results:
        for remark in result.assumed:
            reading.assumed.add(remark, f"{block.name}'s {usage.bare_name(result.feature.name)}")
        is_run = _are_run(reading, block.name, result.spells, sheet)
        is_less = result.extent == "whole" and not is_run
        results.append(result._replace(extent="part") if is_less else result)
    reading.coverage.count(block.name, results)
    if names := [_noted(result) for result in results[: len(features)] if _is_noted(result, sheet)]:
        sheet["note"] = ", ".join(filter(None, (sheet.get("note"), *names)))[: limits.LINE]


def game_of(reading: Reading) -> GameRules:
    """Return what the prose reader needs to know of the game that the file is read for."""
    # Hit dice are what a short rest spends.
    has_short_rests = "hit_die" in _keys(reading)
    return GameRules(reading.library, reading.ruleset.round_seconds, has_short_rests)


def _keys(reading: Reading) -> set[str]:
    return {field.key for field in reading.ruleset.fields}


def _are_run(reading: Reading, owner: str, spells: Sequence[str], sheet: Mapping[str, str]) -> bool:
    """Return whether the library runs these spells whole, and report those that it lacks."""
    found = {name: reading.library.get(PowerEntry, name) for name in spells}
    for name in (name for name, spell in found.items() if spell is None):
        reading.lacking_spells[name] = None
    texts = [spell.does for spell in found.values() if spell]
    if lacking := set(re.findall(r"<(spell_\w+)>", " ".join(texts))) - sheet.keys():
        keys = listed([f"`{key}`" for key in sorted(lacking)])
        reading.warnings.add(f"its spells need {keys}, which it does not give; `set` that.", owner)
    is_told = any(step.verb == "say" for text in texts for step in read_power(text).steps)
    return len(texts) == len(found) and not (lacking or is_told)


def _is_noted(result: EntryResult, sheet: Mapping[str, str]) -> bool:
    """Return whether the creature's note names the entry, as it does all but its attacks."""
    is_several = fold(result.feature.name).startswith("multiattack") and "attacks" in sheet
    is_attack = is_several or any(key.startswith("attack.") for key in result.keys)
    is_heading = result.feature.group and not result.keys
    return (result.feature.section != "action" or not is_attack) and not is_heading


def _noted(result: EntryResult) -> str:
    return result.feature.name + (ON_THE_SHEET if result.is_on_sheet else "")


def _help(reading: Reading, block: StatBlock) -> str:
    facts = {"Speed": block.speed, **block.facts}
    parts = [f"{label}: {text.rstrip('.')}." for label, text in facts.items() if text]
    parts += [f"{one.name.upper()}: {one.text}" for one in block.features]
    text = " ".join(parts).strip()
    if len(text) > limits.LINE:
        reading.left_out.add(f"its text past {limits.LINE:,} characters.", block.name)
    return text[: limits.LINE].strip()


def total_initiative(sheet: Mapping[str, str], modifier: int) -> dict[str, str]:
    """Return the sheet with this whole modifier.

    Its own key holds only what Dexterity does not give.
    """
    return {**sheet, "init_bonus": str(modifier - (int(sheet.get("dex", 10)) - 10) // 2)}


def pass_over(reading: Reading, data: Mapping[str, Any], known: Iterable[str]) -> None:
    """Note the fields of a record that are not read."""
    reading.unused_fields |= dict.fromkeys(sorted(set(data) - set(known)))
