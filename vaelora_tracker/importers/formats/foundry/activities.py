"""Derives what an item does: the bonus and damage of an attack, and the DC of a saving throw."""

from collections.abc import Iterable, Mapping
from typing import Any

from vaelora_tracker.importers.formats.foundry.actor import Actor
from vaelora_tracker.importers.formats.foundry.effects import dig, is_attuned
from vaelora_tracker.importers.formats.foundry.formulas import WorkedFormula
from vaelora_tracker.importers.records import list_of, text_of
from vaelora_tracker.importers.stat_blocks import ABILITIES

Part = tuple[WorkedFormula, list[str]]
"""Damage or healing, and the types of which it may be."""

_DICE = ("4", "6", "8", "10", "12", "20")
_HEALING = {"healing": "Hit Points", "temphp": "Temporary Hit Points"}


def printed(parts: Iterable[Part]) -> str:
    """Return damage as a stat block prints it, up to the last word "damage"."""
    texts = []
    for roll, types in parts:
        amount = f"{roll.average} ({roll})" if roll.dice else str(roll)
        texts.append(f"{amount} {' or '.join(_HEALING.get(one, one) for one in types)}".strip())
    return " damage plus ".join(texts)


def activities_of(actor: Actor, item: Mapping[str, Any]) -> list["Activity"]:
    """Return what the item does. Before dnd5e 4.0, the item itself held the only one or two."""
    system, listed = dig(item, "system"), dig(item, "system.activities")
    if isinstance(listed, dict):
        return [
            Activity(actor, item, one, text_of(dig(one, "type")), key)
            for key, one in list(listed.items())[:50]
            if isinstance(one, dict)
        ]
    if not isinstance(system, dict):
        return []
    kinds = ["attack"] if text_of(system.get("actionType")).endswith("ak") else []
    if dig(system, "save.ability"):
        kinds.append("save")
    return [Activity(actor, item, system, kind) for kind in kinds or ["other"]]


class Activity:
    """One thing that an item does. Its methods raise `Underivable`, as the actor's do."""

    def __init__(
        self,
        actor: Actor,
        item: Mapping[str, Any],
        record: Mapping[str, Any],
        kind: str,
        id: str = "",
    ) -> None:
        self.actor, self.item, self.record, self.kind, self.id = actor, item, record, kind, id
        self._weapon = text_of(dig(item, "system.type.value") or dig(item, "system.weaponType"))
        self._old_kind = self.text("actionType")
        self.is_spell = (
            self._old_kind.endswith("sak") or self.text("attack.type.classification") == "spell"
        )
        self._stated_reach = (self.text("attack.type.value") or self._old_kind)[:1]
        self.is_ranged = (self._stated_reach or self._weapon[-1:]) in ("r", "R")
        self.saves = [text_of(one) for one in list_of(dig(record, "save.ability"))]
        self.halves = self.text("damage.onSave") == "half"

    def text(self, path: str) -> str:
        return text_of(dig(self.record, path))

    def _has(self, mark: str) -> bool:
        marks = dig(self.item, "system.properties")
        return bool(marks.get(mark)) if isinstance(marks, dict) else mark in list_of(marks)

    @property
    def reach(self) -> str:
        """Return `Melee`, `Ranged` or `Melee or Ranged`."""
        is_open = not self._stated_reach and self._weapon == "natural"
        is_both = self._has("thr") or (is_open and dig(self.item, "system.range.value"))
        return "Ranged" if self.is_ranged else "Melee or Ranged" if is_both else "Melee"

    def modifier(self) -> int:
        """Return what `@mod` stands for."""
        if stated := self.text("attack.ability") or self.text("ability"):
            return self.actor.modifier(stated)
        if self.kind == "save" and self.id:
            by = self.text("save.dc.calculation")
            is_named = by in (*ABILITIES, "spellcasting")
            return self.actor.modifier(by if is_named else "".join(self.saves[:1]))
        if self.is_spell:
            return self.actor.modifier("spell")
        if self._has("fin") or (self.id and self._weapon == "natural"):
            return max(map(self.actor.modifier, ("str", "dex")))
        is_ranged = self._weapon.endswith("R") or (
            self.is_ranged and not self._weapon.endswith("M")
        )
        return self.actor.modifier("dex" if is_ranged else "str")

    def _is_proficient(self) -> bool:
        if (stated := dig(self.item, "system.proficient")) is not None:
            return bool(stated)
        known = list_of(self.actor.get("traits.weaponProf.value"))
        is_known = self._weapon[:3] in known or dig(self.item, "system.type.baseItem") in known
        needs = self.actor.is_character and self.item.get("type") == "weapon"
        return is_known or not needs or self._weapon == "natural"

    def _magic(self) -> object:
        return dig(self.item, "system.magicalBonus") if is_attuned(self.item) else None

    def _actors_bonus(self, to: str) -> object:
        kind = ("r" if self.is_ranged else "m") + ("sak" if self.is_spell else "wak")
        return self.actor.get(f"bonuses.{kind}.{to}")

    def bonus(self) -> int:
        """Return the whole bonus to hit."""
        modifier = self.modifier()
        own = self.actor.total(self.text("attack.bonus") or self.text("attackBonus"), mod=modifier)
        if dig(self.record, "attack.flat"):
            return own
        more = self.actor.total(self._magic(), self._actors_bonus("attack"), mod=modifier)
        return own + modifier + more + (self.actor.proficiency if self._is_proficient() else 0)

    def dc(self) -> int:
        by = self.text("save.dc.calculation") or self.text("save.scaling")
        if by not in ("", "flat", "initial"):
            return self.actor.dc(by)
        given = dig(self.record, "save.dc.formula" if self.id else "save.dc")
        return self.actor.total(given or "@save.dc", mod=self.modifier())

    def damage(self, *, with_two_hands: bool = False) -> list[Part]:
        """Return its damage or healing, the weapon's own first."""
        listed = list_of(dig(self.record, "damage.parts") or self.record.get("healing"))[:20]
        parts = [_formula(part) for part in listed]
        if self.kind == "attack":
            if self.id and dig(self.record, "damage.includeBase") is not False:
                parts.insert(0, self._base(with_two_hands))
            elif with_two_hands and parts:
                parts[0] = self.text("damage.versatile"), parts[0][1]
            if parts := [part for part in parts if part[0]]:
                added = (parts[0][0], self._magic(), self._actors_bonus("damage"))
                parts[0] = " + ".join(filter(None, map(text_of, added))), parts[0][1]
        return [
            (self.actor.roll(text, mod=self.modifier()), types) for text, types in parts if text
        ]

    @property
    def is_versatile(self) -> bool:
        return self._has("ver") if self.id else bool(self.text("damage.versatile"))

    def _base(self, with_two_hands: bool) -> tuple[str, list[str]]:
        base = dig(self.item, "system.damage.base")
        formula, types = _formula(base)
        if with_two_hands:
            # A versatile die that is left blank is the next larger one.
            sides = text_of(dig(base, "denomination"))
            larger = _DICE[_DICE.index(sides) + 1] if sides in _DICE[:-1] else sides
            given = dig(self.item, "system.damage.versatile")
            given = {k: v for k, v in given.items() if v} if isinstance(given, dict) else {}
            formula = _formula({"number": dig(base, "number"), "denomination": larger, **given})[0]
        is_rolled = bool(self.actor.roll(formula, mod=0).dice)
        is_innate = self.is_spell and self._weapon == "natural"
        gains = is_rolled and "@mod" not in formula and not is_innate
        return f"{formula} + @mod" if gains else formula, types


def _formula(part: object) -> tuple[str, list[str]]:
    """Return one part's formula and types. A die of no sides is no die."""
    if isinstance(part, list):
        formula, kind, *_ = [*map(text_of, part), "", ""]
        return formula, [kind] if kind else []
    count, sides, bonus = (text_of(dig(part, key)) for key in ("number", "denomination", "bonus"))
    dice = f"{count}d{sides}" if {count, sides}.isdisjoint(("", "0")) else ""
    is_custom = dig(part, "custom.enabled")
    formula = (
        text_of(dig(part, "custom.formula"))
        if is_custom
        else " + ".join(filter(None, (dice, bonus)))
    )
    return formula, [text_of(one) for one in list_of(dig(part, "types"))]
