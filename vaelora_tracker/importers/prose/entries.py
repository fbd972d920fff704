"""Turns a stat block's entries into sheet keys, with an account of how much of each is run."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.engine.text import fold
from vaelora_tracker.importers.prose import (
    attacks,
    audit,
    choices,
    multiattack,
    scenery,
    sentences,
    spellcasting,
    usage,
    wording,
)
from vaelora_tracker.importers.prose.draft import HIT, SCENERY, Block, Draft, GameRules
from vaelora_tracker.importers.prose.features import Extent, Feature
from vaelora_tracker.language.tokens import quote

Check = Callable[[str, str], bool]
"""Tells whether the game takes this key of a sheet with this text."""

_AT_ALL_ENEMIES = re.compile(r"Each creature of [\w ]{1,40}['’]s choice")
_VARIANT = re.compile(r"(?<=[.!?] )(?=Variant(?: Rule)?: )")


class EntryResult(NamedTuple):
    """How one entry was read."""

    feature: Feature
    extent: Extent
    keys: Sequence[str]
    """The keys of the sheet that it gave."""
    assumed: Sequence[str] = ()
    spells: Sequence[str] = ()
    """The spells that it takes from the library, on which its extent also depends."""
    is_on_sheet: bool = False
    """All of it is worked into the sheet's numbers, and so it has no power."""


class Mechanics(NamedTuple):
    sheet: dict[str, str]
    results: list[EntryResult]


def read(
    name: str,
    features: Sequence[Feature],
    base: Mapping[str, str],
    game: GameRules,
    is_sound: Check,
) -> Mechanics:
    """Read every entry of the creature `name`. `base` is what its sheet holds so far."""
    features = choices.with_groups(features)
    reader = _Reader(name, features, base, game, is_sound)
    return Mechanics(reader.sheet, [reader.read(feature) for feature in features])


def _attacks(
    features: Sequence[Feature], is_sound: Check
) -> dict[Feature, tuple[str, attacks.PrintedAttack]]:
    def is_special(feature: Feature) -> bool:
        return feature.section != "action" or bool(usage.limits_in(usage.remarks(feature)))

    found: dict[Feature, tuple[str, attacks.PrintedAttack]] = {}
    # The first is the usual attack, so it must be one that any Attack action can make.
    for feature in sorted(features, key=is_special):
        if feature.section != "trait" and (attack := attacks.attack_in(feature)):
            name = usage.bare_name(feature.name)
            if any(fold(name) == fold(other) for other, _ in found.values()):
                name = feature.name if feature.name != name else f"{name} ({len(found) + 1})"
            if is_sound(f"attack.{name}", str(attack)):
                found[feature] = name, attack
    return found


def _read_prose(draft: Draft, feature: Feature) -> None:
    text, *variants = _VARIANT.split(usage.take_limits(draft, feature.text))
    texts = wording.split(text.strip())
    if feature.section == "trait":
        draft.subject = "self"
        kept = [one for one in texts if not scenery.is_scenery(draft.block.wording.plain(one))]
        if len(kept) < len(texts):
            draft.assume(SCENERY)
        texts = kept
    sentences.read(draft, texts)
    if variants:
        draft.branches = ()
        draft.leave("".join(variants))
    if not draft.does_something and draft.unread and feature.section in ("trait", "reaction"):
        usage.show_in_time(draft, draft.block.wording.plain(" ".join(draft.unread)))


def _from_fields(draft: Draft, feature: Feature) -> None:
    """Add the save and its damage, as a format gives them beside a text that was not read."""
    told, draft.steps, draft.branches, draft.is_open = draft.steps, [], (), True
    keys = {"damage": feature.damage, "": "" if feature.halves else "negates"}
    draft.add("save", "target", feature.save, **keys if feature.damage else {})
    draft.steps += told


def _is_heading(feature: Feature) -> bool:
    """Return whether the entry does no more than introduce the options that follow it."""
    is_head = feature.group == usage.bare_name(feature.name)
    return is_head and (not feature.text or choices.only_offers(feature.text))


class _Reader:
    def __init__(
        self,
        name: str,
        features: Sequence[Feature],
        base: Mapping[str, str],
        game: GameRules,
        is_sound: Check,
    ) -> None:
        self.base, self.is_sound = base, is_sound
        self.attacks = _attacks(features, is_sound)
        self.sheet = {f"attack.{name}": str(attack) for name, attack in self.attacks.values()}
        every = {**base, **self.sheet}
        held = {key[7:]: text for key, text in every.items() if key.startswith("attack.")}
        used = [
            one for one in features if one.section in ("action", "bonus") and not _is_heading(one)
        ]
        names = [option.name for one in used for option in choices.options_in(one)[1] or [one]]
        usable = list(dict.fromkeys((*held, *map(usage.bare_name, names))))
        self.block = Block(
            wording.Phrasing(name, (one.text for one in features)),
            game,
            held,
            usable,
            thrown=[n for one, (n, _) in self.attacks.items() if "or ranged" in one.text.lower()],
            at_all_enemies=[
                usage.bare_name(one.name) for one in used if _AT_ALL_ENEMIES.match(one.text)
            ],
        )
        self.taken = {fold(name) for name in usable}
        for feature in features:
            if "spellcasting" in feature.name.lower():
                casting = spellcasting.read(Draft("", self.block), wording.tidy(feature.text))
                usable += [spell.name for spell in casting.spells]

    def read(self, feature: Feature) -> EntryResult:
        if _is_heading(feature):
            return EntryResult(feature, "whole", ())
        drafts = self._finished(feature, self._drafts)
        if not all(self._is_sound(draft) for draft in drafts):
            drafts = self._finished(feature, self._as_text)
        keys = [f"attack.{self.attacks[feature][0]}"] if feature in self.attacks else []
        keys += [self._store(draft) for draft in drafts if _is_needed(draft)]
        for draft in drafts:
            self.sheet |= draft.sheet
            if draft.arms_with_magic:
                self._enchant()
        runs = any(draft.does_something for draft in drafts)
        unread = any(draft.unread for draft in drafts)
        return EntryResult(
            feature,
            "whole" if not unread else "part" if runs else "text",
            keys,
            assumed=list(dict.fromkeys(text for draft in drafts for text in draft.assumed)),
            spells=[draft.spell for draft in drafts if draft.spell],
            is_on_sheet=runs and not (unread or keys),
        )

    def _finished(
        self, feature: Feature, fill: Callable[[Draft, Feature], list[Draft]]
    ) -> list[Draft]:
        """Return the entry's powers, with one limit between them and nothing lost in silence."""
        first = Draft(self._name(feature), self.block)
        gaps = [*usage.read(first, feature), *feature.gaps]
        drafts = [one for draft in (first, *fill(first, feature)) for one in _separated(draft)]
        if not any(draft.unread for draft in drafts):
            printed = f"{usage.remarks(feature)}. {wording.tidy(feature.text)}"
            gaps += audit.missing(printed, drafts, self._beside(feature))
        if not (feature.text or feature in self.attacks or feature.save or feature.routine):
            gaps.append(f"{first.name} has no text.")
        if gaps:
            if first.always:
                drafts.append(first := first.sibling(f"{first.name} (the rest)"))
            first.branches = ()
            first.leave(" ".join(gaps))
        sharing = [draft for draft in drafts if draft.limits and _is_needed(draft)]
        for draft in sharing if len(sharing) > 1 or feature.group else ():
            draft.shares = re.sub("[,;:]", "", feature.group or usage.bare_name(feature.name))
        return drafts

    def _name(self, feature: Feature) -> str:
        if feature in self.attacks:
            return self.attacks[feature][0]
        name = usage.bare_name(feature.name)
        is_taken = feature.section not in ("action", "bonus") and fold(name) in self.taken
        return f"{name} ({feature.section})" if is_taken else name

    def _beside(self, feature: Feature) -> list[str]:
        """Return what runs of an entry apart from its powers, in the words of a step."""
        if "included in" in feature.text:
            return list(self.block.attacks.values())
        if feature in self.attacks:
            return [str(self.attacks[feature][1])]
        is_casting = spellcasting.is_casting(feature.name, feature.text)
        return [f"dc{self.sheet.get('spell_dc')}"] if is_casting else []

    def _drafts(self, draft: Draft, feature: Feature) -> list[Draft]:
        """Fill the entry's own draft, and return any further ones."""
        if feature in self.attacks:
            attack = self.attacks[feature][1]
            return attacks.read(draft, attack._replace(rest=usage.take_limits(draft, attack.rest)))
        if fold(feature.name).startswith("multiattack"):
            others = multiattack.read(draft, wording.split(feature.text), feature.routine)
            self._count_attacks(draft, feature)
            return others
        if spellcasting.is_casting(feature.name, feature.text):
            return self._spells(draft, feature)
        lead, options = choices.options_in(feature)
        if options:
            lead = usage.take_limits(draft, lead)
            others = [_option(draft, option) for option in options]
            if not choices.only_offers(lead):
                draft.terms, draft.limits = ["free"], []
                draft.leave(lead)
            return others
        _read_prose(draft, feature)
        if feature.save and feature.section != "trait" and not draft.does_something:
            _from_fields(draft, feature)
        return []

    def _as_text(self, draft: Draft, feature: Feature) -> list[Draft]:
        """Fill the draft of an entry that was read, but that the game refuses."""
        usage.take_limits(draft, feature.text)
        if feature in self.attacks:
            draft.add("attack", "target", quote(draft.name))
            draft.branches = (HIT,)
        draft.leave(feature.text)
        return []

    def _is_sound(self, draft: Draft) -> bool:
        if draft.always and draft.limits:
            # What always holds cannot be used up.
            return False
        return not _is_needed(draft) or self.is_sound(_key(draft.name), _text(draft))

    def _count_attacks(self, draft: Draft, feature: Feature) -> None:
        """Set `attacks`, so that `attack`, typed once for each, also fits them into one action."""
        said = re.search(rf"(?:makes?|attacks) (?:either )?({wording.COUNT})", feature.text.lower())
        made = sum(step.verb == "attack" for step in draft.steps)
        if (most := max(made, wording.number(said[1]) if said else 0)) > 1:
            self.sheet["attacks"] = str(most)

    def _spells(self, draft: Draft, feature: Feature) -> list[Draft]:
        casting = spellcasting.read(draft, usage.take_limits(draft, feature.text))
        numbers = spellcasting.numbers(feature.text, self.base)
        if any(self.sheet.get(key, text) != text for key, text in numbers.items()):
            draft.leave(f"{draft.name} has a spell DC or bonus of its own: {feature.text[:160]}")
        self.sheet |= {**numbers, **self.sheet, **casting.sheet}
        if len(casting.spells) == 1 and "spellcasting" not in feature.name.lower():
            spellcasting.link(draft, casting.spells[0])
            return []
        others = []
        for spell in casting.spells:
            is_taken = fold(spell.name) in self.taken
            self.taken.add(fold(spell.name))
            other = draft.sibling(f"{spell.name} ({draft.name})" if is_taken else spell.name)
            if "free" in other.terms and not other.moment:
                other.terms.remove("free")
            spellcasting.link(other, spell)
            others.append(other)
        return others

    def _enchant(self) -> None:
        """Make the weapon attacks magical, which a type says, as in `1d8 magic slashing`."""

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
                self.sheet[f"attack.{name}"] = str(enchanted)

    def _store(self, draft: Draft) -> str:
        """Put the power on the sheet under a key that is free, and return that key."""
        held, key = {fold(key) for key in self.sheet}, _key(draft.name)
        numbered = (f"{key} ({number})" for number in range(2, len(held) + 3))
        key = next(one for one in (key, *numbered) if fold(one) not in held)
        self.sheet[key] = _text(draft)
        return key


def _option(whole: Draft, option: Feature) -> Draft:
    """Read one option of an entry. A limit in its own name is its own, and is not shared."""
    is_numbered = option.name.startswith(f"{whole.name} (")
    draft = whole.sibling(option.name if is_numbered else usage.bare_name(option.name))
    remarks = "" if is_numbered else usage.remarks(option)
    if own := usage.limits_in(remarks):
        draft.limits = []
        draft.terms += [limit.term(draft.block.game) for limit in own]
    _read_prose(draft, option)
    if remarks and not own:
        draft.branches = ()
        draft.leave(option.name)
    return draft


def _separated(draft: Draft) -> Iterator[Draft]:
    """Yield the powers that a draft stands for. What always holds is a power without steps."""
    if draft.always and draft.steps:
        yield Draft(draft.name, draft.block, always=draft.always, limits=draft.limits)
        draft.name, draft.always = f"{draft.name} (the rest)", {}
    yield from (*draft.earlier, draft)


def _is_needed(draft: Draft) -> bool:
    """Return whether it needs a power, which an attack that only deals its damage does not."""
    is_plain = str(draft.power()) == f"attack target {quote(draft.name)}"
    return bool(draft.steps or draft.always) and not is_plain


def _key(name: str) -> str:
    return "power." + name.replace(":", "").replace("=", " ")[: limits.NAME - 5]


def _text(draft: Draft) -> str:
    return str(replace(draft, terms=["imported", *draft.terms]).power())
