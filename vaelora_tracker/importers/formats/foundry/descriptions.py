"""Turns an item's description into printed prose: without HTML, with its enrichers filled in."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.formats.foundry.activities import Activity, activities_of, printed
from vaelora_tracker.importers.formats.foundry.actor import Actor
from vaelora_tracker.importers.formats.foundry.effects import dig
from vaelora_tracker.importers.formats.foundry.formulas import Underivable
from vaelora_tracker.importers.records import text_of
from vaelora_tracker.importers.stat_blocks import ABILITY_NAMES

_ENRICHER = re.compile(r"(?:\[\[([^\[\]]++)\]\]|[@&](\w++)\[([^\[\]]++)\])(?:\{([^{}]*+)\})?")
_SECRET = re.compile(r'<section[^<>]*class="secret"[^<>]*>(.*?)</section>', re.DOTALL)
_BLOCK_TAG = re.compile(r"</?(?:p|br|li|div|h[1-6]|td|tr|section)\b[^<>]*+>")
_NUMBERS = re.compile(r"(?i)[0-9]d[0-9]|\bdc\b|to hit|\[\[/")
_SHAPES = {"radius": "Emanation"}
_UNKNOWN = "?"


class Description:
    """An item's text, and the causes of the values in it that could not be derived."""

    def __init__(self, actor: Actor, item: Mapping[str, Any]) -> None:
        self.actor, self.item = actor, item
        self.activities = activities_of(actor, item)
        self.underivable: list[str] = []
        source = _rules(str(dig(item, "system.description.value") or "")[: 3 * limits.LINE])
        blocks = (html.unescape(re.sub("<[^<>]*+>", "", one)) for one in _BLOCK_TAG.split(source))
        filled = (cells.tidy(_ENRICHER.sub(self._filled, one)).rstrip(">") for one in blocks)
        text = " ".join(f"{one}." if one[-1].isalnum() else one for one in filled if one)
        text = re.sub(r"(?<=[0-9])-ft\b\.?", "-foot", text)
        self.text = f"{self._opening(text)} {text}".strip()[: limits.LINE]

    def _first(self, kind: str) -> Activity | None:
        return next((one for one in self.activities if one.kind == kind), None)

    def _opening(self, text: str) -> str:
        """Return the attack or the saving throw in words, if the text does not have it."""
        attack, save = self._first("attack"), self._first("save")
        words = []
        try:
            if attack and not re.search("(?i)to hit|attack roll:", text):
                words.append(f"{_attack(attack)}.")
                words.append(f"{hit}." if (hit := _hit(attack)) else "")
            elif save and not attack and not re.search("(?i)saving throw", text):
                words.append(f"{_ability(save)} Saving Throw: DC {save.dc()}.")
                if damage := printed(save.damage()):
                    words.append(f"Failure: {damage} damage.")
                    words.append("Success: Half damage." if save.halves else "")
        except Underivable as cause:
            self.underivable.append(str(cause))
        return " ".join(filter(None, words))

    def _filled(self, found: re.Match[str]) -> str:
        label = found[4] or ""
        if found[2]:
            link = re.sub(r"\w+=(?:true|false)|\w+=", "", found[3]).strip()
            is_rule = found[2].lower() == "reference"
            return label or (
                re.sub("(?<=[a-z])(?=[A-Z])", " ", link) if is_rule else self.actor.item_named(link)
            )
        try:
            return self._command(*found[1].partition("#")[0].split() or [""], label=label)
        except Underivable as cause:
            self.underivable.append(str(cause))
            return "Hit: " if re.match("/damage.* extended", found[1]) else label or _UNKNOWN

    def _command(self, command: str, *given: str, label: str) -> str:
        options = dict(word.split("=", 1) for word in given if "=" in word)
        words = [word for word in given if "=" not in word]
        marks = {*words, *options.values()}
        one = self._activity(command, options.get("activity"))
        if command == "lookup":
            return self._looked_up(words, one)
        if command == "/item":
            return label or self.actor.item_named(" ".join(words))
        if command == "/attack" and one:
            return _attack(one) if "extended" in marks else f"{one.bonus():+}"
        if command in ("/damage", "/heal", "/healing"):
            return self._damage(words, options, one)
        if command in ("/save", "/check", "/skill"):
            named = options.get("ability") or next(
                (w for w in words if w.isalpha() and w != "long"), ""
            )
            ability = ABILITY_NAMES.get(named[:3].lower(), named.title()) or (
                _ability(one) if one else ""
            )
            dc = self.actor.total(options.get("dc") or "".join(filter(str.isdecimal, words)))
            dc = dc or (one.dc() if one and one.kind == "save" else 0)
            kind = "saving throw" if command == "/save" else "check"
            parts = (f"DC {dc}" if dc else "", ability, kind if "long" in marks else "")
            return label or " ".join(filter(None, parts))
        formula = " ".join(words if command.startswith("/") else [command, *words])
        return label or str(self.actor.roll(formula))

    def _activity(self, command: str, id: str | None) -> Activity | None:
        """Return the activity that an enricher names, or else the first that it could be about."""

        def fits(one: Activity) -> bool:
            if command in ("/attack", "/save"):
                return one.kind == command[1:]
            return one.kind == "attack" or bool(
                dig(one.record, "damage.parts") or one.record.get("healing")
            )

        named = [one for one in self.activities if one.id == id]
        return next(iter(named or [*filter(fits, self.activities), *self.activities]), None)

    def _damage(self, words: list[str], options: Mapping[str, str], one: Activity | None) -> str:
        is_extended = "extended" in (*words, *options.values())
        words = [word for word in words if word not in ("average", "extended", "long", "short")]
        formula = options.get("formula") or " ".join(word for word in words if not word.isalpha())
        types = (
            options.get("type", "").split("/")
            if "type" in options
            else [*filter(str.isalpha, words)]
        )
        if formula:
            known = {"mod": one.modifier()} if one else {}
            text = printed([(self.actor.roll(formula, **known), types)])
            return f"Hit: {text} damage" if is_extended else text
        if not (one and one.damage()):
            raise Underivable("the file gives it no damage")
        return _hit(one) if is_extended else printed(one.damage())

    def _looked_up(self, words: Sequence[str], one: Activity | None) -> str:
        path = "".join(words[:1]).removeprefix("@")
        if path.startswith("name"):
            return self.actor.name.lower() if "lowercase" in " ".join(words) else self.actor.name
        if one and path == "save.dc.value":
            return str(one.dc())
        if one and path in ("target.affects.labels.statblock", "labels.description.affects"):
            count, kind = one.text("target.affects.count"), one.text("target.affects.type")
            return f"{'one' if count == '1' else count or 'each'} {kind or 'creature'}"
        if one and path in ("target.template.labels.statblock", "labels.description.template"):
            shape = one.text("target.template.type")
            return f"{one.text('target.template.size')}-foot {_SHAPES.get(shape, shape.title())}"
        if path.startswith("item."):
            value = text_of(dig(self.item, f"system.{path.removeprefix('item.')}"))
        else:
            value = one.text(path) if one else ""
        if "@" in value:
            return str(self.actor.roll(value))
        value = _SHAPES.get(value, value) or self.actor.look_up(path)
        return value[:1].upper() + value[1:] if "capitalize" in words else value


def _rules(source: str) -> str:
    """Return the part of a description that holds its rules.

    A secret section after the item's own text is a note on using Foundry. Older monsters have
    their rules in a secret section that comes first, and then a line for the players.
    """
    public = _SECRET.sub("", source)
    secret = " ".join(one for one in _SECRET.findall(source) if "Foundry Note" not in one)
    if not re.sub(r"<[^<>]*+>|\s|&nbsp;", "", public):
        return secret
    if not _NUMBERS.search(secret):
        return public
    if source.lstrip().startswith("<section"):
        return secret
    return public if _NUMBERS.search(public) else f"{public}<p>{secret}"


def _attack(one: Activity) -> str:
    return f"{one.reach} {'Spell' if one.is_spell else 'Weapon'} Attack: {one.bonus():+} to hit"


def _hit(one: Activity) -> str:
    if not (damage := printed(one.damage())):
        return ""
    other = printed(one.damage(with_two_hands=True)) if one.is_versatile else damage
    two_hands = f", or {other} damage if used with two hands" if other not in ("", damage) else ""
    return f"Hit: {damage} damage{two_hands}"


def _ability(one: Activity) -> str:
    return " or ".join(ABILITY_NAMES.get(key, key) for key in one.saves)
