"""Spells, as the 5e-bits database and Open5e list them, as powers of the library."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.engine.text import check_name
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers.markdown import plain
from vaelora_tracker.importers.prose import spell_texts
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import is_true, list_of, table_of, text_of

_FACTS = {"castingtime": "Casting time", "range": "Range", "duration": "Duration"}


def is_spell(data: object) -> bool:
    return {"name", "castingtime", "desc"} <= table_of(data).keys()


def _prose(value: object) -> str:
    return plain(" ".join(map(text_of, list_of(value)))[: limits.LINE])


def _level(data: Mapping[str, Any]) -> int:
    text = text_of(data.get("levelint", data.get("level", ""))).lower()
    if found := re.match(r"[0-9](?![0-9])|cantrip", text):
        return int(found[0].replace("cantrip", "0"))
    raise Malformed(f"A spell's `level` must be from 0 to 9, not `{text[:40]}`.")


def _lowest(by_level: object) -> str:
    dice = next(iter(by_level.values()), "") if isinstance(by_level, Mapping) else ""
    return text_of(dice).replace(" ", "")


def _spell(data: Mapping[str, Any]) -> spell_texts.Spell:
    parts, save = list_of(data.get("damage")), table_of(data.get("dc"))
    # Of several parts, only the prose can say whether they add up or are a choice.
    damage = table_of(parts[0]) if len(parts) == 1 else {}
    dice = damage.get("damageatslotlevel") or damage.get("damageatcharacterlevel")
    return spell_texts.Spell(
        name=check_name(text_of(data["name"])),
        text=_prose(data["desc"]),
        level=_level(data),
        time=text_of(data["castingtime"]).lower(),
        duration=text_of(data.get("duration")).lower(),
        concentration=is_true(data.get("concentration")),
        save=text_of(table_of(save.get("dctype")).get("index")).lower(),
        halves=text_of(save.get("dcsuccess")).lower() == "half",
        attack=text_of(data.get("attacktype")).lower(),
        damage=f"{_lowest(dice)} {text_of(damage.get('damagetype')).lower()}".strip(),
        healing=_lowest(data.get("healatslotlevel")),
    )


def read(reading: Reading, items: Sequence[object]) -> None:
    reading.form = "5e SRD spells"
    for number, data in enumerate(map(table_of, items), 1):
        with reading.entry(f"Entry {number}", text_of(data.get("name"))):
            if not is_spell(data):
                raise Malformed("It is not a spell.")
            spell = _spell(data)
            draft = spell_texts.read(spell)
            if not reading.is_sound_power(spell.name, draft.text()):
                draft = spell_texts.as_text(spell)
            facts = [f"Level: {spell.level}."]
            facts += [f"{_FACTS[key]}: {text_of(data[key])}." for key in _FACTS if key in data]
            help = " ".join((*facts, spell.text, _prose(data.get("higherlevel"))))
            entry = PowerEntry(name=spell.name, does=draft.text(), help=help[: limits.LINE].strip())
            reading.add_other("power", entry)
            reading.tally.count(spell.name, [(spell.name, draft.extent)])
            for remark in draft.assumed:
                reading.assumed.add(remark, spell.name)
            if "higherlevel" in data:
                reading.assumed.add("it is cast with the lowest slot that will do.", spell.name)
