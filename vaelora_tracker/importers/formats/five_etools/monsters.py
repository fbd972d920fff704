"""Reads one monster of 5etools, whose text is nested entries with `{@tags}`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.text import fold, listed
from vaelora_tracker.errors import Unknown
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.formats.five_etools import copies
from vaelora_tracker.importers.formats.five_etools.copies import Originals
from vaelora_tracker.importers.prose.features import Feature, Section
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import list_of, table_of, text_of
from vaelora_tracker.importers.stat_blocks import ABILITIES, ABILITY_NAMES, StatBlock, bonus_key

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
        means = (" Weapon" if "w" in first else "") + (" Spell" if "s" in first else "")
        return f"{reach}{means} Attack{' Roll' if tag == 'atkr' else ''}:"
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
        return prose([name + ("." if name[-1:] not in ".:" else ""), *inner])
    text = text_of(entry)[: limits.LINE]
    # Tags nest, and the innermost go first.
    for _ in range(5):
        text = _TAG.sub(_tag, text)
    return " ".join(text.split())


FORM = "5etools JSON"
_SECTIONS: tuple[Section, ...] = ("trait", "action", "bonus", "reaction", "legendary", "mythic")
_ALIGNMENTS = {
    "L": "lawful",
    "N": "neutral",
    "C": "chaotic",
    "G": "good",
    "E": "evil",
    "U": "unaligned",
    "A": "any",
}
_READ = (
    *("name", "size", "type", "alignment", "ac", "hp", "speed", "save", "skill", "senses", "cr"),
    *("passive", "languages", "resist", "immune", "vulnerable", "conditionimmune", "source"),
    *(
        "initiative",
        "spellcasting",
        "legendaryactions",
        "legendaryheader",
        "copy",
        "page",
        "variant",
    ),
    *ABILITIES,
    *_SECTIONS,
)
_PERIODS = {"daily": "day", "rest": "rest", "restlong": "long rest", "weekly": "week"}
_FOR_THE_SITE = re.compile(
    r".*tags|has.*|.*inflict.*|savingthrowforced.*|srd.*|basicrules.*|token.*"
)


def is_monster(item: object) -> bool:
    table = table_of(item)
    has_hp = bool(table_of(table.get("hp")).keys() & {"average", "formula", "special"})
    return has_hp or isinstance(table.get("copy"), Mapping)


def read(reading: Reading, originals: Originals, item: dict[str, Any]) -> Creature:
    """Read one monster, with what it copies."""
    record, unmade = originals.resolve(item)
    name, wanted = text_of(record), record.get("_copy")
    base = _in_the_library(reading, record, wanted) if isinstance(wanted, dict) else None
    if isinstance(wanted, dict):
        record = dict(record)
        unmade += copies.change(record, wanted)
    elif not unmade:
        reading.originals.append(record)
    for key, mode in dict.fromkeys(unmade):
        what = "template" if mode == "template" else f"`{mode[:40]}` on `{key[:40]}`"
        reading.left_out.add(f"the {what} of its `_copy`. Check it against the book.", name)
    return _creature(reading, table_of(record), base, unmade)


def _in_the_library(
    reading: Reading, record: Mapping[str, Any], wanted: Mapping[str, Any]
) -> Creature | None:
    """Return the library's creature for a copy whose original came from another kind of file.

    Entries can be added to a finished sheet, but not taken from it.
    """
    name, source = text_of(wanted)[:60], text_of(wanted.get("source"))[:40]
    base = reading.library.get(Creature, name)
    said = re.search(r"\bSource: ([^.]*)\.", base.help) if base else None
    is_another = said and source and fold(said[1]) != fold(source)
    edits = re.search("remove|replace(?!Txt)|rename|scalarAdd", str(wanted.get("_mod")))
    takes_away = edits or None in record.values() or record.keys() & set(_SECTIONS)
    if base and not (is_another or takes_away):
        return base
    original = f"{name} ({source})" if source else name
    if "hp" not in record or "ac" not in record:
        raise Unknown(f"Import the 5etools file with {original} first, which it copies.")
    reading.left_out.add(f"what it takes from {original}. Import that first.", text_of(record))
    return None


def _gaps(key: str, unmade: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """Return what is to be said of the entries under a key that a copy should have changed."""
    for where, mode in unmade:
        if where in (key, "*") or (key == "spellcasting" and "Spells" in mode):
            return ("The book changes this entry in a way that was not read.",)
    return ()


def _types(value: object, key: str) -> list[str]:
    """Return defences as printed.

    A group with a note, such as `from nonmagical attacks`, is a phrase of its own.
    """
    phrases = []
    for one in list_of(value):
        group = table_of(one)
        words = listed(_types(group.get(key), key), most=50) if group else one
        phrases.append(
            prose([group.get("prenote"), words, group.get("note"), group.get("special")])
        )
    return phrases


def _speed(value: object) -> str:
    ways = {way: table_of(one).get("number", one) for way, one in table_of(value).items()}
    return stat_blocks.distances(ways) if ways else text_of(value)


def _spells(casting: Mapping[str, Any]) -> Iterator[str]:
    def names(spells: object) -> str:
        return ", ".join(map(prose, list_of(spells)))

    yield prose(casting.get("headerentries"))
    hidden = list_of(casting.get("hidden"))
    if "will" in casting and "will" not in hidden:
        yield f"At will: {names(casting['will'])}"
    for key, period in _PERIODS.items():
        for uses, spells in table_of(casting.get(key)).items() if key not in hidden else ():
            each = " each" if uses.endswith("e") else ""
            yield f"{uses.rstrip('e')}/{period}{each}: {names(spells)}"
    for level, known in table_of(casting.get("spells")).items():
        slots, spells = (table_of(known).get(key) for key in ("slots", "spells"))
        if re.fullmatch("[0-9]", level):
            yield stat_blocks.spell_level(int(level), text_of(slots), names(spells))
    yield prose(casting.get("footerentries"))


def _features(data: Mapping[str, Any], unmade: list[tuple[str, str]]) -> Iterator[Feature]:
    for section in _SECTIONS:
        for one in map(table_of, list_of(data.get(section))):
            name = prose(one.get("name"))[: limits.NAME] or section.title()
            yield Feature(
                name, prose(one.get("entries"))[: limits.LINE], section, gaps=_gaps(section, unmade)
            )
    for one in map(table_of, list_of(data.get("spellcasting"))):
        section = next((s for s in _SECTIONS if s == one.get("displayas")), _SECTIONS[0])
        text = " ".join(filter(None, _spells(one)))[: limits.LINE]
        yield Feature(
            prose(one.get("name"))[: limits.NAME] or "Spellcasting",
            text,
            section,
            gaps=_gaps("spellcasting", unmade),
        )


def _initiative(reading: Reading, data: Mapping[str, Any], rating: str) -> int | None:
    given = table_of(data.get("initiative"))
    if "proficiency" not in given:
        outright = given.get("initiative") if given else data.get("initiative")
        return reading.number(outright, "initiative")
    times = reading.number(given["proficiency"], "initiative") or 0
    dexterity = reading.number(data.get("dex"), "dex") or 10
    return (dexterity - 10) // 2 + times * stat_blocks.proficiency(rating)


def _creature(
    reading: Reading, data: Mapping[str, Any], base: Creature | None, unmade: list[tuple[str, str]]
) -> Creature:
    name = text_of(data.get("name"))
    armors = [
        table_of(one).get("ac") or table_of(one).get("special") or one
        for one in list_of(data.get("ac"))
    ]
    if len(armors) > 1:
        reading.guessed.add("of several Armor Classes, the first is used.", name)
    hp = table_of(data.get("hp"))
    numbers = {"hp": hp.get("average") or hp.get("special"), "ac": armors[0] if armors else None}
    numbers |= {key: data.get(key) for key in ABILITIES}
    for family in ("save", "skill"):
        bonuses = data.get(family)
        if isinstance(bonuses, dict):
            numbers |= {bonus_key(family, key): bonus for key, bonus in bonuses.items()}
    rating = text_of(table_of(data.get("cr")).get("cr", data.get("cr")))
    kind = table_of(data.get("type")).get("type", data.get("type"))
    size = " or ".join(stat_blocks.size_named(text_of(one)) for one in list_of(data.get("size")))
    alignment = " ".join(
        _ALIGNMENTS.get(text_of(one), "") for one in list_of(data.get("alignment"))
    )
    passive = f"passive Perception {text_of(data['passive'])}" if "passive" in data else ""
    uses = text_of(data.get("legendaryactions"))
    block = StatBlock(
        name,
        numbers=numbers,
        speed=_speed(data.get("speed")),
        types={
            "resist": _types(data.get("resist"), "resist"),
            "weak": _types(data.get("vulnerable"), "vulnerable"),
            "immune": [
                *_types(data.get("immune"), "immune"),
                *_types(data.get("conditionimmune"), "conditionimmune"),
            ],
        },
        features=list(_features(data, unmade)),
        initiative=_initiative(reading, data, rating),
        facts={
            "Type": text_of([f"{size} {text_of(kind)}", alignment]),
            "Challenge": rating,
            "Hit dice": text_of(hp.get("formula")),
            "Senses": text_of([*map(prose, list_of(data.get("senses"))), passive]),
            "Languages": text_of(list(map(prose, list_of(data.get("languages"))))),
            "Legendary actions": f"Legendary Action Uses: {uses}"
            if uses
            else prose(data.get("legendaryheader")),
            "Source": text_of(data.get("source")),
        },
    )
    if "variant" in data:
        reading.left_out.add(stat_blocks.VARIANT_LEFT_OUT, name)
    stat_blocks.pass_over(reading, data, [*_READ, *filter(_FOR_THE_SITE.fullmatch, data)])
    return stat_blocks.creature(reading, block, base.sheet if base else None)
