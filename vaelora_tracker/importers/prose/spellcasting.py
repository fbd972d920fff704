"""Reads a monster's spells: its slots, its DC, and a power for each spell on its list."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from vaelora_tracker.importers.prose import usage, wording
from vaelora_tracker.importers.prose.draft import Draft
from vaelora_tracker.importers.prose.wording import ABILITY
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.powers.text import read_power

MOST = 100
_HEADING = re.compile(
    r"[-•*,]? ?(?:cantrips?(?: \(at will\))?|at[ -]will|constant"
    rf"|(?P<uses>{usage.USES})(?: each)?"
    r"|(?:1st-)?(?P<level>[1-9])(?:st|nd|rd|th)[ -]level \("
    r"(?P<slots>[0-9]{1,2}) [a-z0-9 -]*slots?\)) ?:",
    re.I,
)
_HIGHER = re.compile(
    r"(?:level |(?:cast )?(?:at|as an?) )?([1-9])(?: version|\w\w[- ]level(?: spell)?)"
)
_NUMBERS = r" ?\((?:spell save dc [0-9]+)?(?:, )?(?:\+[0-9]+ to hit with spell attacks)?\)"
_COMPONENTS = (
    r",? (?:requiring (?:no|only) [a-z ]*?components|and it needs only verbal components to cast "
    r"its spells)"
)
_ABILITY = rf",? (?:and )?using (?:{ABILITY} as the|the same) spellcasting ability(?: as \w+)?"
_USUAL = re.compile(
    r"(?:SELF|it) is an? [0-9]+(?:st|nd|rd|th)-level spellcaster"
    rf"|(?:its|SELF's) (?:innate )?spell ?casting ability is {ABILITY}"
    r"|(?:it|SELF) has (?:the )?following \w+ spells prepared:?"
    r"|(?:it|SELF) (?:can innately cast|casts one of|can cast|knows) the following "
    r"(?:\w+ )?spells:?"
    r"|it casts these spells:?|it requires no material components to cast its spells"
)
_NAMED = re.compile(
    r"SELF (?:can innately cast|can cast|casts|uses spellcasting to cast) (?:the )?"
    r"(?P<names>(?!an? |one |these )"
    r"(?:(?! on itself| without (?:any|mat|comp))[a-z'/ ,])+?)(?: spell)?"
    r"(?P<level> \(level [0-9] version\))?"
    r"(?: on itself(?: only)?| in response to (?:the|that) spell's trigger)?(?P<more> at will"
    r"(?: and has the following \w+ spells prepared:?)?)?"
)


class ListedSpell(NamedTuple):
    name: str
    terms: list[str]
    remark: str = ""


class Casting(NamedTuple):
    sheet: dict[str, str]
    spells: list[ListedSpell]


def has_list(name: str, text: str) -> bool:
    """Return whether the entry lists spells under headings such as `At will:`."""
    return "spellcasting" in name.lower() and bool(_HEADING.search(text))


def is_casting(name: str, text: str) -> bool:
    return bool(
        has_list(name, text)
        or re.search(r"can innately cast|spellcasting to cast|casts .* spellcasting ab", text, re.I)
    )


def title(name: str) -> str:
    small = ("of", "and", "with", "from", "without", "to", "the", "or", "into", "via")
    return re.sub(r"[\w']+", lambda w: w[0] if w[0] in small else w[0].capitalize(), name.lower())


def _listed(text: str, terms: list[str]) -> Iterator[ListedSpell]:
    for found in re.finditer(r"([^,;(]+)(?:\(([^)]*)\))?", text):
        if name := re.sub("^(?:and|or) ", "", found[1].strip(" *.-•")):
            yield ListedSpell(title(name), terms, found[2] or "")


def numbers(text: str, sheet: Mapping[str, str]) -> dict[str, str]:
    """Return the keys that the library's spells ask of their caster.

    `sheet` has the ability scores.
    """
    text = text.lower()
    keys: dict[str, str] = {}
    if dc := re.search("spell save dc ([0-9]{1,2})", text):
        # Both are the same bonus, and the DC is 8 more.
        keys |= {"spell_dc": dc[1], "spell_hit": f"{int(dc[1]) - 8:+}"}
    if hit := re.search("([-+][0-9]{1,2}) to hit with spell", text):
        keys["spell_hit"] = hit[1]
    if ability := re.search(ABILITY, text):
        keys["spell_mod"] = f"{(int(sheet.get(ability[0][:3], 10)) - 10) // 2:+}"
    if level := re.search("([0-9]{1,2})(?:st|nd|rd|th)-level spellcaster", text):
        keys["cantrip_dice"] = str(1 + sum(int(level[1]) >= step for step in (5, 11, 17)))
    return keys


def _read_prose(draft: Draft, text: str, casting: Casting) -> None:
    for sentence in wording.split(text):
        plain = draft.block.wording.plain(sentence)
        plain = re.sub(f"{_NUMBERS}|{_COMPONENTS}|{_ABILITY}", "", plain).strip(" -*;")
        casts, _, more = plain.partition(", and it can ")
        if named := _NAMED.fullmatch(casts):
            if more:
                draft.leave(f"It can {draft.block.wording.shown(f' {more}').strip()}.")
            names = re.sub(",? (?:and|or) ", ", ", named["names"]) + (named["level"] or "")
            casting.spells.extend(_listed(names, []))
        elif plain and not _USUAL.fullmatch(plain):
            draft.leave(sentence)


def read(draft: Draft, text: str) -> Casting:
    """Return the spells and slots. Whatever else the text says is left in the draft."""
    casting = Casting({}, [])
    headings = list(_HEADING.finditer(text))[:20]
    _read_prose(draft, text[: headings[0].start()] if headings else text, casting)
    for heading, end in zip(
        headings, [*(one.start() for one in headings[1:]), len(text)], strict=False
    ):
        names, *after = re.split(
            r" \* ?(?=[A-Z])|\. (?=[A-Z])", text[heading.end() : end], maxsplit=1
        )
        terms = [limit.term(draft.block.game) for limit in usage.limits_in(heading["uses"] or "")]
        if level := heading["level"]:
            if slots := int(heading["slots"]):
                casting.sheet[f"counter.slot{level}"] = f"{slots}/{slots} per=day"
            terms = [f"1 slot{level}"]
        casting.spells.extend(_listed(names, terms))
        for footnote in after:
            draft.leave(footnote)
    if len(casting.spells) > MOST:
        draft.leave(f"Spells past the first {MOST}.")
    return casting._replace(spells=casting.spells[:MOST])


def link(draft: Draft, spell: ListedSpell) -> None:
    """Make the draft cast the library's spell, at the price that the stat block gives."""
    known = draft.block.game.spell(spell.name)
    draft.spell = known.name if known else spell.name
    own = [limit.term(draft.block.game) for limit in usage.limits_in(spell.remark)]
    draft.terms += spell.terms or own
    if known and read_power(known.does).triggers and not draft.moment:
        # Shield brings its own reaction, with the moment at which it is offered.
        draft.terms = [term for term in draft.terms if term != "reaction"]
    level = _HIGHER.fullmatch(spell.remark)
    is_raised = level and known and "slot" in known.does
    draft.add(
        "like", what=quote(draft.spell), **{"": f"slot{level[1]}" if level and is_raised else ""}
    )
    if spell.remark and not (is_raised or own):
        # "Self only" limits whom it may choose; "2d10" changes the spell's numbers.
        tell = draft.leave if re.search("[0-9]", spell.remark) else draft.say
        tell(f"{spell.name}: {spell.remark}")
