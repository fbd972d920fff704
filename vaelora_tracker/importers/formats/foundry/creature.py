"""Actors exported from Foundry VTT's dnd5e system, in its old and new shapes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.text import listed
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.formats.foundry import descriptions
from vaelora_tracker.importers.formats.foundry.actor import Actor, activities, dig
from vaelora_tracker.importers.prose.features import Feature, Section
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import list_of, table_of, text_of
from vaelora_tracker.importers.stat_blocks import ABILITIES, StatBlock

FORM = "Foundry VTT JSON"
_SKILLS = {
    **{"acr": "acrobatics", "ani": "animal handling", "arc": "arcana", "ath": "athletics"},
    **{"dec": "deception", "his": "history", "ins": "insight", "itm": "intimidation"},
    **{"inv": "investigation", "med": "medicine", "nat": "nature", "prc": "perception"},
    **{"prf": "performance", "per": "persuasion", "rel": "religion", "slt": "sleight of hand"},
    **{"ste": "stealth", "sur": "survival"},
}
_ACTIVATIONS: tuple[Section, ...] = ("action", "bonus", "reaction", "legendary", "mythic", "lair")
_PERIODS = {"sr": "Recharges after a Short or Long Rest", "turn": "{}/Turn", "turnStart": "{}/Turn"}
_UNARMORED = {
    "mage": (13, ""),
    "draconic": (13, ""),
    "unarmoredMonk": (10, "wis"),
    "unarmoredBarb": (10, "con"),
}
_RANKS = {"0.5": 0.5, "1": 1, "2": 2}
_WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
_BYPASSES = {"sil": "silvered", "ada": "adamantine"}


def is_actor(item: object) -> bool:
    return isinstance(dig(item, "system.attributes"), Mapping) and "type" in table_of(item)


def _system_named(record: Mapping[str, Any]) -> str:
    said = dig(record, "stats.systemId") or dig(record, "flags.exportSource.system")
    return text_of(said) or ("another game" if dig(record, "system.saves") else "dnd5e")


def _armor_class(reading: Reading, actor: Actor) -> object:
    way, flat = text_of(actor.get("attributes.ac.calc")), actor.get("attributes.ac.flat")
    if way in ("", "flat"):
        return flat or actor.get("attributes.ac.value")
    dexterity, shield = actor.modifier("dex"), 0
    base, also = _UNARMORED.get(way, (10, ""))
    total = base + dexterity + actor.modifier(also)
    for item in (item for item in actor.items if dig(item, "system.equipped")):
        kind = text_of(dig(item, "system.armor.type") or dig(item, "system.type.value"))
        value = sum(actor.total(dig(item, f"system.armor.{k}")) for k in ("value", "magicalBonus"))
        if kind == "shield":
            shield = value
        elif kind in ("light", "medium", "heavy") and way == "default":
            total = value + {"light": dexterity, "medium": min(dexterity, 2), "heavy": 0}[kind]
    if way == "custom":
        formula = actor.get("attributes.ac.formula")
        return actor.total(formula) + shield if actor.total(formula) else formula
    if way == "natural":
        return actor.total(flat) + shield if actor.total(flat) else flat
    reading.guessed.add("its Armor Class is worked out from its armor and Dexterity.", actor.name)
    return total + shield


def _bonuses(actor: Actor) -> Iterator[tuple[str, int]]:
    def bonus(record: object, rank: str, ability: str, extra: str) -> int | None:
        trained = int(_RANKS.get(text_of(dig(record, rank)), 0) * actor.proficiency)
        more = actor.total(dig(record, f"bonuses.{extra}"))
        return actor.modifier(ability) + trained + more if trained or more else None

    for key in ABILITIES:
        if (save := bonus(actor.get(f"abilities.{key}"), "proficient", key, "save")) is not None:
            yield f"save.{key}", save
    for key, name in _SKILLS.items():
        record = actor.get(f"skills.{key}")
        if (skill := bonus(record, "value", text_of(dig(record, "ability")), "check")) is not None:
            yield f"skill.{name}", skill


def _types(actor: Actor, key: str) -> list[str]:
    """As printed. What bypasses a defence does so only for the three types that weapons deal."""
    types = [text_of(one) for one in list_of(actor.get(f"traits.{key}.value"))]
    bypasses = [text_of(one) for one in list_of(actor.get(f"traits.{key}.bypasses"))]
    if "physical" in types:
        types, bypasses = [*(one for one in types if one != "physical"), *_WEAPON_TYPES], ["mgc"]
    limited = [one for one in types if one in _WEAPON_TYPES and bypasses]
    metals = " or ".join(_BYPASSES[one] for one in bypasses if one in _BYPASSES)
    proviso = f"from {'nonmagical ' * ('mgc' in bypasses)}attacks" + (
        f" that aren't {metals}" if metals else ""
    )
    phrases = [
        ", ".join(one for one in types if one not in limited),
        f"{listed(limited)} {proviso}" if limited else "",
    ]
    return list(filter(None, (*phrases, text_of(actor.get(f"traits.{key}.custom")))))


def _usage(actor: Actor, record: object) -> str:
    recovery = next(iter(list_of(dig(record, "uses.recovery"))), None)
    period = text_of(dig(recovery, "period") or dig(record, "uses.per"))
    roll = dig(recovery, "formula") if period == "recharge" else dig(record, "recharge.value")
    if roll or period == "recharge":
        return f"Recharge {text_of(roll)}-6" if text_of(roll) not in ("", "6") else "Recharge 6"
    uses = actor.total(dig(record, "uses.max"))
    return _PERIODS.get(period, "{}/Day").format(uses) if uses and period else ""


def _feature(actor: Actor, item: Mapping[str, Any]) -> Feature:
    done = activities(actor, item)
    first = done[0].record if done else {}
    activation = text_of(dig(first, "activation.type"))
    usual: Section = "action" if item.get("type") == "weapon" else "trait"
    section = next((one for one in _ACTIVATIONS if activation.startswith(one)), usual)
    name = text_of(item)[: limits.NAME]
    usage = _usage(actor, dig(item, "system")) or _usage(actor, first)
    cost = actor.total(dig(first, "activation.value") or dig(first, "activation.cost"))
    if section == "legendary" and cost > 1:
        usage = f"Costs {cost} Actions"
    if name == "Legendary Resistance" and (uses := actor.total(actor.get("resources.legres.max"))):
        usage = f"{uses}/Day"
    return Feature(
        name, descriptions.prose(actor, item, done), section, "" if "(" in name else usage
    )


def _spellcasting(actor: Actor) -> Iterator[Feature]:
    """From its spells, if no entry of its own lists them."""
    levels: dict[int, list[str]] = {}
    for item in (item for item in actor.items if item.get("type") == "spell"):
        levels.setdefault(actor.total(dig(item, "system.level")), []).append(text_of(item))
    lines = [f"It casts these spells (spell save DC {actor.dc('spell')}):"]
    for level, names in sorted(levels.items()):
        slots = [actor.get(f"spells.spell{level}.{key}") for key in ("override", "max", "value")]
        lines.append(
            stat_blocks.spell_level(level, text_of(next(filter(None, slots), "")), ", ".join(names))
        )
    if levels:
        yield Feature("Spellcasting", " ".join(lines)[: limits.LINE], "trait")


def _distances(value: object) -> str:
    return stat_blocks.distances(table_of(dig(value, "ranges") or value))


def creature(reading: Reading, record: Mapping[str, Any]) -> Creature:
    if (system := _system_named(record)) != "dnd5e":
        raise Malformed(f"It is a Foundry actor for {system[:40]}, and only dnd5e's are read.")
    actor = Actor(record)
    most, left = actor.get("attributes.hp.max"), actor.get("attributes.hp.value")
    numbers = {"hp": most or left, "ac": _armor_class(reading, actor), "level": actor.level or None}
    if most and 0 < actor.total(left) < actor.total(most):
        numbers["current"] = left
    numbers |= {key: actor.get(f"abilities.{key}.value") for key in ABILITIES} | dict(
        _bonuses(actor)
    )
    numbers["init_bonus"] = (
        actor.total(actor.get("attributes.init.bonus") or actor.get("attributes.init.value"))
        or None
    )
    features = [
        _feature(actor, item)
        for item in actor.items
        if item.get("type") in ("weapon", "feat") and text_of(item)
    ]
    if not any(re.search("(?i)spellcasting", one.name) and ":" in one.text for one in features):
        features = [one for one in features if one.name != "Spellcasting"] + list(
            _spellcasting(actor)
        )
    if gear := [
        text_of(item)
        for item in actor.items
        if item.get("type") in ("consumable", "equipment", "tool", "loot")
    ]:
        reading.left_out.add("what its gear does, but for weapons and armor.", actor.name)
    if any(not dig(effect, "disabled") for effect in list_of(record.get("effects"))):
        reading.left_out.add("its active effects.", actor.name)
    kind = actor.get("details.type.value") or actor.get("details.type")
    uses = actor.total(actor.get("resources.legact.max"))
    block = StatBlock(
        actor.name,
        side="pc" if record.get("type") == "character" else "foe",
        numbers=numbers,
        speed=_distances(actor.get("attributes.movement"))
        or text_of(actor.get("attributes.speed.value")),
        types={
            "resist": _types(actor, "dr"),
            "weak": _types(actor, "dv"),
            "immune": _types(actor, "di") + _types(actor, "ci"),
        },
        features=[
            one
            for one in features
            if one.name not in ("Legendary Actions", "Lair Actions") or one.section == "lair"
        ],
        facts={
            "Type": text_of(
                [
                    f"{stat_blocks.size_named(text_of(actor.get('traits.size')))} {text_of(kind)}",
                    actor.get("details.alignment"),
                ]
            ),
            "Challenge": actor.rating,
            "Hit dice": text_of(actor.get("attributes.hp.formula")),
            "Senses": _distances(actor.get("attributes.senses")),
            "Languages": text_of([actor.get(f"traits.languages.{k}") for k in ("value", "custom")]),
            "Gear": ", ".join(gear),
            "Legendary actions": f"Legendary Action Uses: {uses}" if uses else "",
        },
    )
    return stat_blocks.creature(reading, block)
