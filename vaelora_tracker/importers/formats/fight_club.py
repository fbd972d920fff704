"""Reads the compendiums and campaigns of the apps Fight Club 5 and Game Master 5."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.text import counted
from vaelora_tracker.importers import cells, stat_blocks
from vaelora_tracker.importers.prose.features import Feature, Section
from vaelora_tracker.importers.prose.usage import limits_in
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.refusals import check_size
from vaelora_tracker.importers.stat_blocks import ABILITIES, StatBlock

_CREATURES = ("monster", "npc", "pc")
_SECTIONS: tuple[Section, ...] = (
    "trait",
    "action",
    "bonus",
    "reaction",
    "legendary",
    "mythic",
    "lair",
)
_FACTS = {"cr": "Challenge", "senses": "Senses", "languages": "Languages", "description": "About"}
_READ = (
    *("name", "label", "size", "type", "alignment", "ac", "hp", "speed", "save", "skill", "init"),
    *("resist", "vulnerable", "immune", "conditionimmune", "passive", "spells", "slots", "level"),
    *(*ABILITIES, *_SECTIONS, *_FACTS),
)


def holds_creatures(root: Element) -> bool:
    return root.tag in ("compendium", "campaign") or any(_creatures(root))


def _creatures(root: Element) -> Iterator[tuple[int, Element]]:
    """Return the creatures, numbered.

    An encounter's `<monster>` holds only a name, and another game's has no `<hp>`.
    """
    found = (one for one in root.iter() if one.tag in _CREATURES and len(one))
    return enumerate(
        (one for one in found if _text(one, "hp") or _text(one, "ac") or root.tag == "compendium"),
        1,
    )


def _text(parent: Element, tag: str, between: str = ", ") -> str:
    texts = ("".join(one.itertext()) for one in parent if one.tag.lower() == tag)
    return between.join(filter(None, map(cells.tidy, texts)))[: limits.LINE]


def read(reading: Reading, root: Element) -> None:
    reading.form = "Fight Club XML"
    creatures = list(_creatures(root))
    check_size(len(creatures))
    reading.expect(len(creatures))
    for number, one in creatures:
        name = _text(one, "label") or _text(one, "name")
        with reading.entry(f"Entry {number}", name):
            reading.add(_creature(reading, one, name))
    others = Counter(one.tag for one in root if one.tag not in (*_CREATURES, "name"))
    for tag, number in others.most_common(20) if root.tag not in _CREATURES else ():
        reading.left_out.add(f"`{tag[:40]}`: {counted(number, 'entry', 'entries')}.")


def _usage(recharge: str) -> str:
    if re.fullmatch("(?i)d[1-6]", recharge):
        return f"Recharge {recharge[1]}" + ("-6" if recharge[1] != "6" else "")
    rests = {"short": "Recharges after a Short or Long Rest", "long": "Recharges after a Long Rest"}
    return rests.get(recharge.lower(), recharge.title())


def _add_entry(block: StatBlock, one: Element, section: Section) -> None:
    name, text = _text(one, "name")[: limits.NAME].rstrip("."), _text(one, "text", " ")
    if name.lower() == "source" or name.lower() == "proficiency bonus":
        block.facts[name.capitalize()] = text
        return
    if section == "legendary" and (not name or name.lower().startswith("legendary action")):
        block.facts.setdefault("Legendary actions", text or name)
        return
    if one.get("category") == "lair" or name.lower().startswith("lair action"):
        section = "lair"
    if (bare := re.sub(r"(?i) ?\(bonus action\)", "", name)) != name:
        name, section = bare, "bonus"
    # `Bite|+4|1d8+2`, for the app's own dice.
    _, bonus, damage, *_ = [*_text(one, "attack", "|").split("|"), "", ""]
    hit = int(bonus) if re.fullmatch("[-+]?[0-9]{1,3}", bonus) else None
    usage = "" if limits_in(name) else _usage(_text(one, "recharge"))
    block.features.append(
        Feature(
            name or section.title(), text, section, usage, hit, damage if hit is not None else ""
        )
    )


def _creature(reading: Reading, one: Element, name: str) -> Creature:
    kind = f"{stat_blocks.size_named(_text(one, 'size'))} {_text(one, 'type')}".strip()
    # A character has `20/31`: what is left, and the maximum.
    hp = re.fullmatch(r"(?:([0-9]+) ?/ ?)?([0-9]+) ?(?:\((.*)\))?", _text(one, "hp"))
    block = StatBlock(
        name,
        side="pc" if one.tag == "pc" else "foe",
        numbers={
            **{key: _text(one, key) for key in ("ac", "level", *ABILITIES)},
            **({"hp": hp[2], "current": hp[1]} if hp else {"hp": _text(one, "hp")}),
            **stat_blocks.bonuses("save", _text(one, "save")),
            **stat_blocks.bonuses("skill", _text(one, "skill")),
        },
        speed=_text(one, "speed"),
        types={
            "resist": _text(one, "resist"),
            "weak": _text(one, "vulnerable"),
            "immune": [_text(one, "immune"), _text(one, "conditionimmune")],
        },
        initiative=reading.number(_text(one, "init"), "init"),
        facts={
            "Type": ", ".join(filter(None, (kind, _text(one, "alignment")))),
            "Hit dice": (hp and hp[3]) or "",
            **{label: _text(one, tag) for tag, label in _FACTS.items()},
            "Passive perception": _text(one, "passive"),
        },
    )
    for child in one:
        for section in _SECTIONS:
            if child.tag == section:
                _add_entry(block, child, section)
    if not any("spellcasting" in feature.name.lower() for feature in block.features):
        block.facts |= {"Spells": _text(one, "spells"), "Slots": _text(one, "slots").strip("0, ")}
    filled = {child.tag.lower(): child for child in one if len(child) or (child.text or "").strip()}
    stat_blocks.pass_over(reading, filled, _READ)
    return stat_blocks.creature(reading, block)
