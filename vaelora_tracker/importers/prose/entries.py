"""From a stat block's entries to sheet keys, with an account of what was assumed or left."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.engine.text import fold
from vaelora_tracker.importers.prose import (
    attacks,
    multiattack,
    scenery,
    sentences,
    spellcasting,
    usage,
    wording,
)
from vaelora_tracker.importers.prose.draft import Block, Draft, quoted
from vaelora_tracker.importers.prose.features import Extent, Feature

Check = Callable[[str, str], bool]
"""Whether the game takes a power of this name and text."""

MOST_CHOICES = 12
SCENERY = "it concerns only how the creature moves, breathes, senses or looks, so nothing is run."
_CHOICE = re.compile(r"the following|as detailed below")
_PLAIN_CHOICE = re.compile(r"(?:The|It) [\w' -]*one of the following[\w ]*[.:]")
_ALL = re.compile(r"Each creature of [\w ]{1,40}['’]s choice")
_OPTION = re.compile(
    r"(?:^|(?<=[.:] ))((?:[A-Z][\w'-]+)(?: (?:[A-Z][\w'-]+|of|to|by|the)){0,3})\. "
)


class EntryResult(NamedTuple):
    """How one entry was read."""

    feature: Feature
    extent: Extent
    assumed: Sequence[str]
    spells: Sequence[str]
    """Those that it takes from the library, on which its extent also depends."""
    is_on_sheet: bool
    """All of it is worked into the attacks, and so it has no power."""


@dataclass
class Mechanics:
    sheet: dict[str, str] = field(default_factory=dict)
    outcomes: list[EntryResult] = field(default_factory=list)


def _attacks(features: Sequence[Feature]) -> dict[Feature, tuple[str, attacks.Attack]]:
    found: dict[Feature, tuple[str, attacks.Attack]] = {}
    # The first is the usual attack, so it must be one that the Attack action makes.
    for feature in sorted(features, key=lambda one: one.section != "action"):
        if feature.section != "trait" and (attack := attacks.attack_in(feature)):
            name = usage.bare_name(feature.name)
            is_taken = any(fold(name) == fold(other) for other, _ in found.values())
            found[feature] = (feature.name if is_taken else name, attack)
    return found


def _options(feature: Feature) -> tuple[str, list[tuple[str, str]]]:
    """Breath Weapons and their like: what leads in, and the name and text of each choice."""
    lead, *pieces = _OPTION.split(text := wording.tidy(feature.text))
    options = list(zip(pieces[::2], pieces[1::2], strict=True))
    if len(options) < 2:
        lead, *bullets = text.split(" • ")
        name = usage.bare_name(feature.name)
        options = [(f"{name} ({number})", one) for number, one in enumerate(bullets, 1)]
    is_choice = _CHOICE.search(lead) and 2 <= len(options) <= MOST_CHOICES
    return lead.strip(), options if is_choice else []


def _prose(draft: Draft, feature: Feature, text: str) -> None:
    texts = wording.split(text)
    if feature.section == "trait":
        draft.subject = "self"
        kept = [one for one in texts if not scenery.is_scenery(draft.block.wording.plain(one))]
        if len(kept) < len(texts):
            draft.assume(
                SCENERY if not kept else "its movement, senses and looks are yours to tell."
            )
        texts = kept
    sentences.read(draft, texts)
    if not draft.does_something and draft.unread and feature.section in ("trait", "reaction"):
        usage.show_in_time(draft, draft.block.wording.plain(" ".join(draft.unread)))


def _from_fields(draft: Draft, feature: Feature) -> None:
    """The save and its damage, as a format gives them beside a text that was not read."""
    told, draft.steps, draft.branches, draft.is_open = draft.steps, [], (), True
    keys = {"damage": feature.damage, "": "" if feature.halves else "negates"}
    draft.add("save", "target", feature.save, **keys if feature.damage else {})
    draft.steps += told


class _Reader:
    def __init__(
        self, name: str, features: Sequence[Feature], base: Mapping[str, str], is_sound: Check
    ) -> None:
        self.base, self.is_sound = base, is_sound
        self.attacks = _attacks(features)
        self.mechanics = Mechanics({f"attack.{n}": str(a) for n, a in self.attacks.values()})
        held = {key[7:]: text for key, text in base.items() if key.startswith("attack.")}
        held |= {name: str(attack) for name, attack in self.attacks.values()}
        used = [one for one in features if one.section in ("action", "bonus")]
        names = [name for one in used for name, _ in _options(one)[1] or [(one.name, "")]]
        usable = list(dict.fromkeys((*held, *map(usage.bare_name, names))))
        self.block = Block(
            wording.Wording(name, (one.text for one in features)),
            held,
            usable,
            thrown=[n for one, (n, _) in self.attacks.items() if "or ranged" in one.text.lower()],
            at_all_enemies=[usage.bare_name(one.name) for one in used if _ALL.match(one.text)],
        )
        self.taken = {fold(name) for name in self.block.actions}
        for feature in features:
            if "spellcasting" in feature.name.lower():
                casting = spellcasting.read(Draft("", self.block), wording.tidy(feature.text))
                usable += [spell.name for spell in casting.spells]

    def draft(self, feature: Feature, name: str = "") -> Draft:
        own = self.attacks[feature][0] if feature in self.attacks else usage.bare_name(feature.name)
        if feature.section not in ("action", "bonus") and fold(own) in self.taken:
            own += f" ({feature.section})" if feature not in self.attacks else ""
        draft = Draft(name or own, self.block)
        usage.read(draft, feature)
        return draft

    def drafts(self, feature: Feature) -> Iterator[Draft]:
        draft = self.draft(feature)
        others: list[Draft] = []
        if feature in self.attacks:
            attack = self.attacks[feature][1]
            others = attacks.read(draft, attack)
            if attack.is_guess:
                draft.assume("in words that are not known, `+N … (dice)` is taken for an attack.")
        elif fold(feature.name).startswith("multiattack"):
            others = multiattack.read(draft, wording.split(feature.text), feature.routine)
            self._count_attacks(draft, feature)
        elif spellcasting.is_casting(feature.name, feature.text):
            others = self._spells(draft, feature)
        elif (choice := _options(feature))[1]:
            lead, options = choice
            others = [self.draft(feature, name) for name, _ in options]
            for other, (_, text) in zip(others, options, strict=True):
                usage.share(other, draft.name)
                _prose(other, feature, text)
            if not _PLAIN_CHOICE.fullmatch(lead):
                draft.terms = ["free"]
                draft.leave(lead)
        else:
            _prose(draft, feature, feature.text)
            if feature.save and feature.section != "trait" and not draft.does_something:
                _from_fields(draft, feature)
        for one in (draft, *others):
            if one.always and one.steps:
                yield Draft(one.name, self.block, always=one.always)
                one.name, one.always = f"{one.name} (the rest)", {}
            yield from (*one.earlier, one)

    def _count_attacks(self, draft: Draft, feature: Feature) -> None:
        """So that `attack`, typed once for each, also fits them into one action."""
        said = re.search(rf"(?:makes?|attacks) (?:either )?({wording.COUNT})", feature.text.lower())
        made = sum(step.verb == "attack" for step in draft.steps)
        if (most := max(made, wording.number(said[1]) if said else 0)) > 1:
            self.mechanics.sheet["attacks"] = str(most)

    def _spells(self, draft: Draft, feature: Feature) -> list[Draft]:
        casting = spellcasting.read(draft, wording.tidy(feature.text))
        numbers = spellcasting.numbers(feature.text, self.base)
        if any(self.mechanics.sheet.get(key, text) != text for key, text in numbers.items()):
            draft.leave(f"{draft.name} has a spell DC or bonus of its own: {feature.text[:160]}")
        self.mechanics.sheet = {**numbers, **self.mechanics.sheet, **casting.sheet}
        if len(casting.spells) == 1 and "spellcasting" not in feature.name.lower():
            spellcasting.link(draft, casting.spells[0])
            return []
        others = []
        for spell in casting.spells:
            is_taken = fold(spell.name) in self.taken
            self.taken.add(fold(spell.name))
            other = Draft(spell.name + (f" ({draft.name})" if is_taken else ""), self.block)
            other.terms = [term for term in draft.terms if term != "free" or draft.moment]
            other.moment = draft.moment
            if len(casting.spells) > 1:
                usage.share(other, draft.name)
            spellcasting.link(other, spell)
            others.append(other)
        return others

    def read(self, feature: Feature) -> None:
        drafts = list(self.drafts(feature))
        given = [draft for draft in drafts if _is_needed(draft)]
        if not all(self.is_sound(draft.name, _text(draft)) for draft in given):
            drafts = [self._as_text(feature)]
        runs = any(draft.does_something for draft in drafts)
        for draft in drafts:
            if draft.arms_with_magic:
                self._enchant()
            if _is_needed(draft):
                self._store(draft)
        unread = any(draft.unread for draft in drafts)
        spells = [s.what.strip('"') for draft in drafts for s in draft.steps if s.verb == "like"]
        assumed = list(dict.fromkeys(text for draft in drafts for text in draft.assumed))
        extent: Extent = "whole" if not unread else "part" if runs else "text"
        is_on_sheet = not (unread or given) and any(draft.arms_with_magic for draft in drafts)
        self.mechanics.outcomes.append(EntryResult(feature, extent, assumed, spells, is_on_sheet))

    def _as_text(self, feature: Feature) -> Draft:
        """For what was read, but is past a limit of the game, as a roll of no dice is."""
        draft = self.draft(feature)
        if feature in self.attacks:
            draft.add("attack", "target", quoted(draft.name))
            draft.branches = ("hit",)
        draft.leave(feature.text)
        return draft

    def _enchant(self) -> None:
        """A blow is magical if its type says so, as in `1d8 magic slashing`."""

        def magical(damage: list[str]) -> list[str]:
            return [
                *(re.sub(" (magic )?", " magic ", part, count=1) for part in damage[:1]),
                *damage[1:],
            ]

        for feature, (name, attack) in self.attacks.items():
            if "spell" not in attack.marks:
                others = tuple((when, magical(damage)) for when, damage in attack.others)
                enchanted = attack._replace(damage=magical(attack.damage), others=others)
                self.attacks[feature] = name, enchanted
                self.mechanics.sheet[f"attack.{name}"] = str(enchanted)

    def _store(self, draft: Draft) -> None:
        name = draft.name.replace(":", "").replace("=", " ")[: limits.NAME - 5]
        held = {fold(key) for key in self.mechanics.sheet}
        keys = (f"power.{name}{f' ({n})' * (n > 1)}" for n in range(1, len(held) + 2))
        self.mechanics.sheet[next(key for key in keys if fold(key) not in held)] = _text(draft)


def _is_needed(draft: Draft) -> bool:
    """An attack that only deals its damage needs no power."""
    is_plain = draft.text() == f"attack target {quoted(draft.name)}"
    return bool(draft.steps or draft.always) and not is_plain


def _text(draft: Draft) -> str:
    return replace(draft, terms=["imported", *draft.terms]).text()


def read(
    name: str, features: Sequence[Feature], base: Mapping[str, str], legendary: str, is_sound: Check
) -> Mechanics:
    """`base` is the sheet that the block builds on, and `legendary` what heads those actions."""
    reader = _Reader(name, features, base, is_sound)
    for feature in features:
        reader.read(feature)
    if any(feature.section in ("legendary", "mythic") for feature in features):
        uses = usage.legendary_uses(legendary)
        reader.mechanics.sheet["counter.legendary"] = f"{uses}/{uses} per=turn"
    return reader.mechanics
