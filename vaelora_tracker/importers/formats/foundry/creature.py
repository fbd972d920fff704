"""Builds a stat block from a Foundry actor. What cannot be derived is reported, never guessed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.text import listed
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.formats.foundry.activities import Activity
from vaelora_tracker.importers.formats.foundry.actor import Actor, identifier
from vaelora_tracker.importers.formats.foundry.descriptions import Description
from vaelora_tracker.importers.formats.foundry.effects import dig
from vaelora_tracker.importers.formats.foundry.formulas import Underivable
from vaelora_tracker.importers.prose import spellcasting, usage
from vaelora_tracker.importers.prose.features import Feature, Section
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import list_of, table_of, text_of
from vaelora_tracker.importers.stat_blocks import ABILITIES, ABILITY_NAMES, StatBlock

FORM = "Foundry VTT JSON"
_SKILLS = {
    **{"acr": "acrobatics", "ani": "animal handling", "arc": "arcana", "ath": "athletics"},
    **{"dec": "deception", "his": "history", "ins": "insight", "itm": "intimidation"},
    **{"inv": "investigation", "med": "medicine", "nat": "nature", "prc": "perception"},
    **{"prf": "performance", "per": "persuasion", "rel": "religion", "slt": "sleight of hand"},
    **{"ste": "stealth", "sur": "survival"},
}
_ACTIVATIONS: tuple[Section, ...] = ("action", "bonus", "reaction", "legendary", "mythic", "lair")
_PERIODS = {
    **dict.fromkeys(("turn", "turnStart", "turnEnd"), "{}/Turn"),
    **{"sr": "{}/Short Rest", "round": "{}/Round", "initiative": "{}/Encounter"},
    **dict.fromkeys(("", "charges"), "{} uses"),
}
_EXTRA_ATTACKS = {"extra-attack": 2, "two-extra-attacks": 3, "three-extra-attacks": 4}
_WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
_BYPASSES = {"sil": "silvered", "ada": "adamantine"}


def is_actor(item: object) -> bool:
    return isinstance(dig(item, "system.attributes"), Mapping) and "type" in table_of(item)


def _system_named(record: Mapping[str, Any]) -> str:
    said = dig(record, "stats.systemId") or dig(record, "flags.exportSource.system")
    return text_of(said) or ("another game" if dig(record, "system.saves") else "dnd5e")


@contextmanager
def _deriving(reading: Reading, actor: Actor, what: str) -> Iterator[None]:
    try:
        yield
    except Underivable as cause:
        reading.left_out.add(f"its {what}, as {cause}. Give it with `set`.", actor.name)


def _numbers(reading: Reading, actor: Actor) -> dict[str, object]:
    numbers: dict[str, object] = {"level": actor.level or None}
    left = actor.get("attributes.hp.value")
    with _deriving(reading, actor, "maximum of hit points (what it has now stands in)"):
        numbers["hp"] = left
        numbers["hp"] = most = actor.most_hit_points()
        if 0 < actor.total(left) < most:
            numbers["current"] = left
    numbers["temp"] = actor.get("attributes.hp.temp") or None
    with _deriving(reading, actor, "Armor Class"):
        numbers["ac"] = actor.armor_class()
    for key in (key for key in ABILITIES if actor.get(f"abilities.{key}.value")):
        with _deriving(reading, actor, "ability scores and saves"):
            numbers[key] = actor.score(key)
            if (save := actor.save(key)) != actor.modifier(key):
                numbers[f"save.{key}"] = save
    for key, name in _SKILLS.items():
        with _deriving(reading, actor, "skills"):
            plain = actor.modifier(text_of(actor.get(f"skills.{key}.ability")))
            if actor.get(f"skills.{key}") and (skill := actor.skill(key)) != plain:
                numbers[f"skill.{name}"] = skill
    numbers["crit"] = dig(actor.record, "flags.dnd5e.weaponCriticalThreshold")
    numbers["attacks"] = _attacks(actor)
    return numbers


def _attacks(actor: Actor) -> int | None:
    """Return how many attacks its Attack action makes, if it has Extra Attack."""
    counts = [_EXTRA_ATTACKS.get(identifier(item), 0) for item in actor.of_type("feat")]
    if not any(counts):
        return None
    fighter = int(actor.look_up("classes.fighter.levels")) if "fighter" in actor.classes else 0
    return max(*counts, 1 + sum(fighter >= level for level in (5, 11, 20)))


def _types(actor: Actor, key: str) -> list[str]:
    """Return a defence as printed. What bypasses it does so only for the types of weapons."""
    types = [text_of(one) for one in list_of(actor.get(f"traits.{key}.value"))]
    bypasses = [text_of(one) for one in list_of(actor.get(f"traits.{key}.bypasses"))]
    if "physical" in types:
        types, bypasses = [*(one for one in types if one != "physical"), *_WEAPON_TYPES], ["mgc"]
    limited = [one for one in types if one in _WEAPON_TYPES and bypasses]
    proviso = "from nonmagical attacks" if "mgc" in bypasses else "from attacks"
    if metals := " or ".join(_BYPASSES[one] for one in bypasses if one in _BYPASSES):
        proviso += f" that aren't {metals}"
    phrases = [
        ", ".join(one for one in types if one not in limited),
        f"{listed(limited)} {proviso}" if limited else "",
        text_of(actor.get(f"traits.{key}.custom")),
    ]
    return list(filter(None, phrases))


def _limit(actor: Actor, record: object, causes: list[str]) -> str:
    """Return how often an item or an activity can be used, in printed words."""
    recovery = next(iter(list_of(dig(record, "uses.recovery"))), None)
    period = text_of(dig(recovery, "period") or dig(record, "uses.per"))
    roll = dig(recovery, "formula") if period == "recharge" else dig(record, "recharge.value")
    if roll or period == "recharge":
        return f"Recharge {text_of(roll)}-6" if text_of(roll) not in ("", "6") else "Recharge 6"
    try:
        uses = actor.total(dig(record, "uses.max"))
    except Underivable as cause:
        causes.append(f"{cause}, so it has one use")
        uses = 1
    return _PERIODS.get(period, "{}/Day").format(min(uses, 99)) if uses > 0 else ""


def _feature(reading: Reading, actor: Actor, item: Mapping[str, Any]) -> Feature:
    description, name = Description(actor, item), text_of(item)[: limits.NAME]
    causes = description.underivable
    first = next(iter(description.activities), Activity(actor, item, {}, ""))
    is_trait = "trait" in list_of(dig(item, "system.properties"))
    activation = "" if is_trait else first.text("activation.type")
    usual: Section = "action" if item.get("type") == "weapon" else "trait"
    section = next((one for one in _ACTIVATIONS if activation.startswith(one)), usual)
    limit = _limit(actor, dig(item, "system"), causes)
    if first.id and first.kind != "cast" and dig(first.record, "uses.recovery"):
        limit = limit or _limit(actor, first.record, causes)
    if name == "Legendary Resistance" and (uses := text_of(actor.get("resources.legres.max"))):
        limit = f"{uses}/Day" if uses != "0" else limit
    remarks = ["" if usage.limits_in(name) else limit]
    cost = first.text("activation.value") or first.text("activation.cost")
    if section == "legendary" and cost not in ("", "0", "1"):
        remarks.append(f"Costs {cost} Actions")
    for cause in dict.fromkeys(causes):
        reading.left_out.add(f"a number in {name}, as {cause}.", actor.name)
    gaps = tuple(f"Not known: {cause}." for cause in dict.fromkeys(causes))
    return Feature(name, description.text, section, "; ".join(filter(None, remarks)), gaps=gaps)


def _spellcasting(actor: Actor) -> Iterator[Feature]:
    """Yield an entry that lists the spells which it has ready, apart from those of its items."""
    causes: list[str] = []
    by_level: dict[int, list[str]] = defaultdict(list)
    innate: dict[str, list[str]] = defaultdict(list)
    for spell in actor.of_type("spell"):
        level = min(actor.total(dig(spell, "system.level")), 9)
        method = text_of(dig(spell, "system.method") or dig(spell, "system.preparation.mode"))
        prepared = dig(
            spell,
            "system.prepared" if dig(spell, "system.method") else "system.preparation.prepared",
        )
        is_idle = (
            actor.is_character
            and level
            and method in ("spell", "prepared")
            and prepared in (0, False)
        )
        if is_idle or dig(spell, "flags.dnd5e.cachedFor"):
            continue
        limit = _limit(actor, dig(spell, "system"), causes)
        has_slots = not level or any(actor.slots(at) for at in range(level, 10))
        if method in ("innate", "atwill") or (limit and not has_slots):
            innate[f"{limit} each" if "/" in limit else "At will"].append(text_of(spell))
        else:
            by_level[level].append(text_of(spell))
    if not (by_level or innate):
        return
    hit = (
        actor.proficiency + actor.modifier("spell") + actor.total(actor.get("bonuses.rsak.attack"))
    )
    lines = [
        f"Its spellcasting ability is {ABILITY_NAMES.get(actor.casting, 'Intelligence')} "
        f"(spell save DC {actor.dc('spell')}, {hit:+} to hit with spell attacks)."
    ]
    if level := actor.level or actor.caster_level():
        lines.append(f"It is a {stat_blocks.ordinal(level)}-level spellcaster.")
    lines += [f"{heading}: {', '.join(names)}" for heading, names in innate.items()]
    for level in range(10):
        slots = actor.slots(level) if level else 0
        if slots or level in by_level:
            lines.append(stat_blocks.spell_level(level, str(slots), ", ".join(by_level[level])))
    gaps = tuple(f"Not known: {cause}." for cause in causes)
    yield Feature("Spellcasting", " ".join(lines)[: limits.LINE], "trait", gaps=gaps)


def _features(reading: Reading, actor: Actor) -> list[Feature]:
    # The first attack is the usual one, so the weapons in hand come first.
    items = sorted(
        (item for item in actor.of_type("weapon", "feat") if text_of(item)),
        key=lambda item: actor.is_character and not dig(item, "system.equipped"),
    )
    features = [
        _feature(reading, actor, one) for one in items if identifier(one) not in _EXTRA_ATTACKS
    ]
    if not any(spellcasting.has_list(one.name, one.text) for one in features):
        features = [one for one in features if one.name not in ("Spellcasting", "Pact Magic")]
        with _deriving(reading, actor, "spells"):
            features += _spellcasting(actor)
    return [
        one
        for one in features
        if one.name not in ("Legendary Actions", "Lair Actions") or one.section == "lair"
    ]


def _facts(actor: Actor) -> dict[str, str]:
    kind = actor.get("details.type.value") or actor.get("details.type")
    size = stat_blocks.size_named(text_of(actor.get("traits.size")))
    senses = actor.get("attributes.senses.ranges") or actor.get("attributes.senses")
    uses = text_of(actor.get("resources.legact.max"))
    return {
        "Type": text_of([f"{size} {text_of(kind)}", actor.get("details.alignment")]),
        "Challenge": actor.rating,
        "Hit dice": text_of(actor.get("attributes.hp.formula")),
        "Senses": stat_blocks.distances(table_of(senses)),
        "Languages": text_of([actor.get(f"traits.languages.{key}") for key in ("value", "custom")]),
        "Gear": text_of(actor.of_type("consumable", "equipment", "tool", "loot")),
        "Legendary actions": f"Legendary Action Uses: {uses}" if uses not in ("", "0") else "",
    }


def creature(reading: Reading, record: Mapping[str, Any]) -> Creature:
    if (system := _system_named(record)) != "dnd5e":
        raise Malformed(f"It is a Foundry actor for {system[:40]}, and only dnd5e's are read.")
    actor = Actor(record)
    block = StatBlock(
        actor.name,
        side="pc" if actor.is_character else "foe",
        numbers=_numbers(reading, actor),
        types={
            "resist": _types(actor, "dr"),
            "weak": _types(actor, "dv"),
            "immune": _types(actor, "di") + _types(actor, "ci"),
        },
        features=_features(reading, actor),
        facts=_facts(actor),
    )
    with _deriving(reading, actor, "initiative bonus"):
        block.initiative = actor.initiative()
    with _deriving(reading, actor, "speed"):
        old = text_of(actor.get("attributes.speed.value"))
        block.speed = stat_blocks.distances(actor.speeds()) or old
    if left := actor.effects_left_out:
        reading.left_out.add(
            f"the active effects of {listed(left)}. `status` can give them.", actor.name
        )
    if gear := actor.of_type("consumable", "tool", "loot"):
        reading.passed_over["piece of gear", "pieces of gear"] += len(gear)
    return stat_blocks.creature(reading, block)
