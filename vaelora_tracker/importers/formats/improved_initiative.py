"""Reads Improved Initiative's stat blocks and exports, in both of its styles of key."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import check_name, counted
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.prose.features import SECTIONS, all_features
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import is_true, list_of, table_of, text_of
from vaelora_tracker.importers.stat_blocks import ABILITIES, StatBlock, bonus_key
from vaelora_tracker.language.shared.groups import Member, group_of

FORM = "Improved Initiative's JSON"
_OLD = "ImprovedInitiative."
_CHARACTERS = ("PersistentCharacters", "PlayerCharacters")
_ENCOUNTERS = ("SavedEncounters", "AutoSavedEncounters")
_LISTS = ("Creatures", *_CHARACTERS, *_ENCOUNTERS)
_NO_PLAYER = ("", "npc", "no")
_FACTS = ("Type", "Challenge", "Senses", "Languages", "Source", "Description")
_READ = (
    *("id", "version", "path", "lastupdatems", "name", "hp", "ac", "abilities", "player", "speed"),
    *("initiativemodifier", "saves", "skills", "conditionimmunities", *SECTIONS),
    *("damageresistances", "damagevulnerabilities", "damageimmunities", *map(str.lower, _FACTS)),
)


def is_stat_block(data: object) -> bool:
    table = table_of(data)
    return "value" in table_of(table.get("hp")) or "statblock" in table


def is_export(data: object) -> bool:
    starts = (_OLD, *(f"{name}." for name in (*_LISTS, "Spells")))
    return isinstance(data, dict) and any(key.startswith(starts) for key in data)


def creature(reading: Reading, data: Mapping[str, Any], *, is_pc: bool = False) -> Creature:
    """Read a bare stat block, or a character or combatant that holds one."""
    if "statblock" not in data:
        return _stat_block(reading, data, is_pc)
    is_pc = is_pc or "persistentcharacterid" in data
    # A persistent character may be a recurring foe, whose `Player` is there but empty.
    block = data["statblock"]
    is_pc = is_pc and not (isinstance(block, dict) and "Player" in block)
    made = _stat_block(reading, table_of(block), is_pc)
    sheet = dict(made.sheet)
    for key, theirs in (("hp", "maxhp"), ("current", "currenthp"), ("temp", "temporaryhp")):
        if (number := reading.number(data.get(theirs), key)) is not None:
            sheet[key] = str(max(number, 0))
    if "current" in sheet and "hp" in sheet and int(sheet["current"]) > int(sheet["hp"]):
        sheet["hp"] = sheet["current"]
    tags = [table_of(tag).get("text", tag) for tag in list_of(data.get("tags"))]
    if tags:
        reading.guessed.add("its tags are kept in its note, not as statuses.", made.name)
    if note := text_of([data.get("notes"), data.get("currentnotes"), tags, sheet.get("note")]):
        sheet["note"] = note
    reading.coverage.also_called(made.name, _name(data))
    return replace(made, name=_name(data), sheet=sheet, hidden=is_true(data.get("hidden")))


def _name(data: Mapping[str, Any]) -> str:
    return text_of(data.get("alias") or data.get("name") or data.get("statblock"))


def _stat_block(reading: Reading, data: Mapping[str, Any], is_pc: bool) -> Creature:
    name, is_pc = (
        text_of(data.get("name")),
        is_pc or text_of(data.get("player")).lower() not in _NO_PLAYER,
    )
    abilities = table_of(data.get("abilities"))
    numbers = {key: table_of(data.get(key)).get("value", data.get(key)) for key in ("hp", "ac")}
    numbers |= {key: abilities.get(key) for key in ABILITIES}
    numbers["init_bonus"] = data.get("initiativemodifier")
    if is_pc and text_of(data.get("challenge")).isdigit():
        numbers["level"] = data["challenge"]
    for family in ("save", "skill"):
        for one in map(table_of, list_of(data.get(f"{family}s"))):
            if member := text_of(one.get("name")):
                numbers[bonus_key(family, member)] = one.get("modifier")
    block = StatBlock(
        name,
        side="pc" if is_pc else "foe",
        numbers=numbers,
        speed=text_of(data.get("speed")),
        types={
            "resist": text_of(data.get("damageresistances")),
            "weak": text_of(data.get("damagevulnerabilities")),
            "immune": [text_of(data.get(f"{key}immunities")) for key in ("damage", "condition")],
        },
        features=all_features(data),
        facts={label: text_of(data.get(label.lower())) for label in _FACTS},
    )
    set_keys = {key: value for key, value in data.items() if value is not False}
    stat_blocks.pass_over(reading, set_keys, _READ)
    return stat_blocks.creature(reading, block)


def read_export(reading: Reading, data: Mapping[str, Any], parse: Callable[[str], object]) -> None:
    """Read a whole export. `parse` reads the JSON that the old style holds in strings."""
    passed: Counter[str] = Counter()
    reading.expect(len(data))
    for key, value in data.items():
        # Ids hold dots too, so only the first part of a key says what it is.
        kind, dot, _ = key.removeprefix(_OLD).partition(".")
        if kind not in _LISTS:
            passed[kind] += bool(dot) or kind != "Spells"
        if kind not in _LISTS or not dot:
            continue
        with reading.entry(f"`{key[:80]}`"):
            value = parse(value) if isinstance(value, str) else value
        if isinstance(value, list | str):
            continue
        record = table_of(value)
        with reading.entry("", _name(record) or f"`{key[:80]}`"):
            if kind in _ENCOUNTERS:
                read_encounter(reading, record, "Live fight")
            else:
                made = creature(reading, record, is_pc=kind in _CHARACTERS)
                reading.add(made, may_be_bare=True)
    for kind, number in (+passed).items():
        reading.left_out.add(f"`{kind[:40]}`: {counted(number, 'entry', 'entries')}.")
    party = [member for member in reading.roster if member.side == "pc"]
    if party and len(party) < len(reading.roster):
        reading.add_group(group_of(f"{reading.title[:150]} party", party))


def is_encounter(data: object) -> bool:
    table = table_of(data)
    return any(map(is_stat_block, list_of(table.get("combatants") or table.get("creatures"))))


def read_encounter(reading: Reading, data: Mapping[str, Any], otherwise: str) -> None:
    name = check_name(text_of(data.get("name")) or otherwise)
    members: list[Member] = []
    for number, one in enumerate(list_of(data.get("combatants") or data.get("creatures")), 1):
        with reading.entry(f"{name}, combatant {number}", _name(table_of(one))):
            members.append(reading.member(creature(reading, table_of(one))))
    if members:
        reading.left_out.add("its round and initiative, which is rolled afresh.", name)
    reading.add_group(group_of(name, members))
