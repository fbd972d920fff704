"""A Foundry item's description as printed prose: without HTML, and with its enrichers filled in."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.formats.foundry.actor import Activity, Actor, damage_text, dig
from vaelora_tracker.importers.records import text_of
from vaelora_tracker.importers.stat_blocks import ABILITY_NAMES

_ENRICHER = re.compile(r"(?:\[\[([^\[\]]++)\]\]|[@&](\w++)\[([^\[\]]++)\])(?:\{([^{}]*+)\})?")
_SECRET = re.compile(r'<section[^<>]*class="secret"[^<>]*>(.*?)</section>', re.DOTALL)
_BLOCK_TAG = re.compile(r"</?(?:p|br|li|div|h[1-6]|td|tr|section)\b[^<>]*+>")
_SHAPES = {"radius": "Emanation"}


def _attack(one: Activity) -> str:
    return f"{one.reach} {'Spell' if one.is_spell else 'Weapon'} Attack: {one.bonus:+} to hit"


def prose(actor: Actor, item: Mapping[str, Any], activities: Sequence[Activity]) -> str:
    source = str(dig(item, "system.description.value") or "")[: 3 * limits.LINE]
    # Where the rules are in a secret part, the rest repeats them for the players.
    source = " ".join(_SECRET.findall(source)) or source
    source = html.unescape(re.sub("<[^<>]*+>", "", _BLOCK_TAG.sub(" ", source)))
    text = cells.tidy(_ENRICHER.sub(lambda found: _filled(found, actor, activities), source))
    attack = next((one for one in activities if one.kind == "attack"), None)
    if attack and not re.search("(?i)to hit|attack roll:", text):
        text = (
            f"{_attack(attack)}. "
            + (f"Hit: {attack.damage} damage. " if attack.damage else "")
            + text
        )
    save = next((one for one in activities if one.kind == "save"), None)
    if save and not attack and not re.search("(?i)saving throw", text):
        outcome = f" Failure: {save.damage} damage." + (
            " Success: Half damage." if save.halves else ""
        )
        text = f"{save.ability} Saving Throw: DC {save.dc}.{outcome * bool(save.damage)} {text}"
    return text.strip()[: limits.LINE]


def _filled(found: re.Match[str], actor: Actor, activities: Sequence[Activity]) -> str:
    label = found[4] or ""
    if found[2]:
        name = re.sub(r"\w+=(?:true|false)|\w+=", "", found[3]).strip()
        return label or actor.item_names.get(name.rpartition(".")[2], name.rpartition(".")[2])
    command, *words = found[1].split() or [""]
    options = dict(word.split("=", 1) for word in words if "=" in word)
    words = [word for word in words if "=" not in word]
    kinds = ("attack",) if command == "/attack" else ("save",) if command == "/save" else ()
    fitting = [one for one in activities if one.kind in kinds or (not kinds and one.damage)]
    named = [one for one in activities if one.id == options.get("activity")]
    one = next(iter(named or fitting or activities), None)
    if command == "lookup":
        return _looked_up(words, actor, one) or label or found[0]
    if command == "/item":
        name = " ".join(words)
        return label or actor.item_names.get(name.rpartition(".")[2], name)
    if command == "/attack" and one:
        return _attack(one) if "extended" in (*words, *options.values()) else f"{one.bonus:+}"
    if command in ("/damage", "/heal", "/healing"):
        return _damage(words, options, actor, one) or label or found[0]
    if command in ("/save", "/check", "/skill"):
        ability = options.get("ability") or next(
            (w for w in words if w.isalpha() and w != "long"), ""
        )
        dc = actor.total(options.get("dc") or "".join(filter(str.isdecimal, words))) or (
            one.dc if one else 0
        )
        ability = ABILITY_NAMES.get(ability[:3].lower(), ability.title()) or (
            one.ability if one else ""
        )
        is_long = "long" in (*words, *options.values())
        return (
            label
            or (f"DC {dc} " if dc else "")
            + ability
            + (" saving throw" if command == "/save" else " check") * is_long
        )
    formula = " ".join(words if command.startswith("/") else [command, *words])
    return label or actor.formula(formula.partition("#")[0])


def _damage(
    words: list[str], options: Mapping[str, str], actor: Actor, one: Activity | None
) -> str:
    is_extended = "extended" in (*words, *options.values())
    words = [word for word in words if word not in ("average", "extended", "long", "short")]
    formula = options.get("formula") or " ".join(word for word in words if not word.isalpha())
    kind = options.get("type") or " ".join(filter(str.isalpha, words))
    text = damage_text([(actor.formula(formula), kind)]) if formula else one.damage if one else ""
    return f"Hit: {text} damage" if text and is_extended else text


def _looked_up(words: Sequence[str], actor: Actor, one: Activity | None) -> str:
    path = "".join(words[:1]).removeprefix("@")
    if path.startswith("name"):
        return actor.name.lower() if "lowercase" in " ".join(words) else actor.name
    if one and path == "save.dc.value":
        return str(one.dc)
    if one and path in ("target.affects.labels.statblock", "labels.description.affects"):
        count, kind = (
            text_of(dig(one.record, f"target.affects.{key}")) for key in ("count", "type")
        )
        return f"{'one' if count == '1' else count or 'each'} {kind or 'creature'}"
    if one and path in ("target.template.labels.statblock", "labels.description.template"):
        size, shape = (
            text_of(dig(one.record, f"target.template.{key}")) for key in ("size", "type")
        )
        return f"{size}-foot {_SHAPES.get(shape, shape.title())}"
    value = text_of(dig(one.record, path)) if one else ""
    worked_out = actor.formula(f"@{path}")
    return _SHAPES.get(value, value) or ("" if "@" in worked_out else worked_out)
