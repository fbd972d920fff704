"""Reads an attack: its bonus and damage, and the steps for whatever else a hit does."""

import re
from dataclasses import replace
from typing import NamedTuple

from vaelora_tracker.importers.prose import sentences, wording
from vaelora_tracker.importers.prose.clauses import provisos
from vaelora_tracker.importers.prose.draft import HIT, MIXED, ORDINARY, Draft, NotRead
from vaelora_tracker.importers.prose.features import Feature
from vaelora_tracker.importers.prose.wording import DICE
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.powers.text import State

_TO_HIT = re.compile(
    r"([-+] ?[0-9]{1,3}) to hit(?! with spell)"
    r"|(?:attack(?: roll)?:|\bto hit:?) ([-+] ?[0-9]{1,3}|[0-9]{1,2}(?= to hit))\b(?: to hit)?",
    re.I,
)
_HIT = re.compile(r"\bhit ?: ?|\bhit[.,;]? (?=[0-9])", re.I)
_BEFORE_DICE = re.compile(
    r"(?<![\w/(+-])(?=(?:[0-9]+ ?)?\( ?[0-9]+d[0-9]|[0-9]+d[0-9]|[0-9]+ [A-Za-z]+ damage)"
)
"""In Open5e's data and a GM's own notes, the damage may follow the bonus with no `Hit:`."""
_TYPE_IN_BRACKETS = re.compile(rf"(?<=[0-9]) ({wording.TYPE})(?: damage)?\)(?: damage)?", re.I)
_QUALITY = r"(?:(?:(?:non-?)?magic(?:al)?|silver(?:ed)?|adamantine) )?"
_PART = (
    r"(?:(?:[0-9]+ ?)?\( ?(?P<dice>[-+0-9d ]{1,30}) ?\)"
    r"|(?P<bare>[0-9]++(?:d[0-9]++)?+(?: ?[-+] ?[0-9]++(?:d[0-9]++)?+)*+))"
    rf"(?: ?(?:points? )?(?:of )?(?:(?P<type>{_QUALITY}[a-z]+) damage|damage"
    rf"|(?P<short>{_QUALITY}{wording.TYPE})\b)|(?=$|[.,;](?: |$)| (?:plus|and) ))"
)
_FIRST = re.compile(rf"(?:the target takes )?{_PART}", re.I)
_FURTHER = re.compile(
    r"(?:(?:,? | ?— ?| ?-- ?)(?:plus|and|\+)|[.,]? (?:and )?(?:the target|it) (?:also )?takes) "
    r"(?:an (?:extra|additional) )?"
    rf"{_PART}(?=$|\.|,? (?:plus|and|\+|or(?! half)) | in melee|—"
    r"| (?:if|when) (?:used|wielded) with two hands)",
    re.I,
)
_INSTEAD = re.compile(rf"(?: in melee)?(?:(?:,| ?—| ?--)? ?or|,) {_PART}(?= if| w| in| at)", re.I)
_OR_TYPE = re.compile(
    rf"(?:(?:,? or |, ){wording.TYPE}){{1,5}} damage(?: \([\w' ]*choice\))?", re.I
)
_OTHER_BONUS = re.compile(r" ?\(([-+][0-9]{1,2}) to hit (with [a-z ]+)\)", re.I)
_WHEN = re.compile(r" ?(.*?)(?=$|\.|,? plus |, and |, or |—|--)")
_USUAL = re.compile(
    r"[ ,.]*(?:(?:or |and )?(?:reach |ranged? )?[0-9]+(?![0-9])(?: feet|')?"
    r"(?:/ ?[0-9]+)?(?: feet|')?[ ,.:]*){0,3}"
    r"(?P<whom>(?:one|up to|all|each) [^.()]*)?[ .]*"
)
_FOREIGN = re.compile(
    r"[^:.]{0,60}: ?([-+][0-9]{1,2})\b[^:]{0,120}: ?[0-9]+ ?\(([-+0-9d ]{3,20})\)"
)


class PrintedAttack(NamedTuple):
    bonus: str
    damage: list[str]
    marks: list[str]
    head: str = ""
    """What stands between the bonus and `Hit:`."""
    others: tuple[tuple[str, list[str]], ...] = ()
    """Other damage, and when it is dealt instead."""
    rest: str = ""
    is_guess: bool = False

    def __str__(self) -> str:
        """Return it as `attack.NAME=` takes it."""
        return " ".join(filter(None, (self.bonus, wording.summed(self.damage), *self.marks)))


def _part(found: re.Match[str]) -> str:
    dice = (found["dice"] or found["bare"]).replace(" ", "")
    return f"{dice} {wording.damage_type(found['type'] or found['short'] or '')}".strip()


def _run(text: str, found: re.Match[str]) -> tuple[list[str], int]:
    """Return the part that was found and those that are joined to it, and where they end."""
    damage, at = [_part(found)], found.end()
    while further := _FURTHER.match(text, at):
        damage, at = [*damage, _part(further)], further.end()
    return damage, at


def attack_in(feature: Feature) -> PrintedAttack | None:
    """Return the entry's attack. Its text leads, as a format's own damage includes riders."""
    text = _TYPE_IN_BRACKETS.sub(r") \1 damage", wording.tidy(feature.text))
    found = _TO_HIT.search(text)
    if not found:
        return _from_numbers(feature, text)
    kind, bonus = text[: found.start()].lower(), f"{int((found[1] or found[2]).replace(' ', '')):+}"
    marks = [("thrown" if "melee" in kind else "ranged")] if "ranged" in kind else []
    if "spell" in kind:
        marks.append("spell")
    hit = _HIT.search(text, found.end()) or _unmarked_hit(text, found.end())
    lead = re.sub(r"(?:melee|ranged|or|weapon|spell|attack|roll|[ :]){1,14}$", "", kind)
    lead = "" if lead.strip(". ") == feature.name.lower() else text[: len(lead)]
    if not hit:
        return PrintedAttack(bonus, feature.damage.split(" + "), marks, lead + text[found.end() :])
    head, first = lead + text[found.end() : hit.start()], _FIRST.match(text, hit.end())
    damage, at = _run(text, first) if first else ([], hit.end())
    others: list[tuple[str, list[str]]] = []
    if first and (either := _OR_TYPE.match(text, at)):
        for type in re.findall(wording.TYPE, either[0].lower()):
            others.append((type, [*damage[:-1], f"{damage[-1].split()[0]} {type}"]))
        at = either.end()
    while first and (instead := _INSTEAD.match(text, at)):
        other, at = _run(text, instead)
        when = _WHEN.match(text, at)
        assert when
        others.append((when[1], other + damage[len(other) :]))
        at = when.end()
        if further := _FURTHER.match(text, at):
            more, at = _run(text, further)
            damage, others = damage + more, [(when, other + more) for when, other in others]
    return PrintedAttack(bonus, damage, marks, head, tuple(others), text[at:])


def _unmarked_hit(text: str, start: int) -> re.Match[str] | None:
    """Find the damage of an attack that has no `Hit:`, unless a saving throw comes before it."""
    found = _BEFORE_DICE.search(text, start, start + 100)
    is_the_hits = found and not re.search(r"(?i)\b(?:dc|sav|if|must)", text[start : found.start()])
    return found if is_the_hits else None


def _from_numbers(feature: Feature, text: str) -> PrintedAttack | None:
    if feature.bonus and feature.damage:
        return PrintedAttack(f"{feature.bonus:+}", feature.damage.split(" + "), [], rest=text)
    if (found := _FOREIGN.match(text)) and re.fullmatch(DICE, dice := found[2].replace(" ", "")):
        return PrintedAttack(found[1], [dice], [], rest=text, is_guess=True)
    return None


def _read_head(draft: Draft, head: str) -> None:
    if edge := re.search(r" ?\(with advantage (?:if )?([^)]*)\)", head, re.I):
        try:
            draft.branches = provisos.branch_for(draft, draft.block.wording.plain(edge[1]))
            draft.add("status", "self", "advantage", attack="adv", until="used")
            draft.branches, head = (), head.replace(edge[0], "")
        except NotRead:
            pass
    usual = _USUAL.fullmatch(head)
    if not usual:
        draft.leave(head.strip(", "))
    elif usual["whom"] and usual["whom"].strip() not in ("one target", "one creature"):
        draft.assume(ORDINARY)


def read(draft: Draft, attack: PrintedAttack) -> list[Draft]:
    """Fill the draft, and return a further power for each other way of making the attack."""
    if attack.is_guess:
        draft.assume("in words that are not known, `+N … (dice)` is taken for an attack.")
    ways = {when.lower(): {"damage": wording.summed(damage)} for when, damage in attack.others}
    for bonus, when in _OTHER_BONUS.findall(attack.head):
        ways.setdefault(when.lower(), {})["hit"] = bonus
    _read_head(draft, _OTHER_BONUS.sub("", attack.head))
    swing = draft.add("attack", "target", quote(draft.name))
    draft.branches = (HIT,)
    rest = re.sub(r"^[ ,.]*(?:and )?", "", attack.rest)
    sentences.read(draft, wording.split(rest[:1].upper() + rest[1:]))
    if not (any(attack.damage) or rest):
        draft.leave("No damage is given.")
    variants = []
    for when, keys in ways.items():
        plain = draft.block.wording.plain(when).removeprefix("if ")
        if len(ways) == 1 and (state := provisos.state_in(plain)):
            _fork(draft, swing, state, keys)
            continue
        label = _label(draft, plain)
        variant = draft.sibling(f"{draft.name} ({label})")
        what = quote(draft.name) + (" ranged" if label == "at range" else "")
        variant.add("attack", "target", what, **keys)
        variants.append(variant)
        draft.assume(MIXED)
    return variants


def _label(draft: Draft, plain: str) -> str:
    for words, label in (("two hands", "two hands"), ("straight toward", "charging")):
        if words in plain:
            return label
    return draft.block.wording.shown(plain).lower()[:60] or "other damage"


def _fork(draft: Draft, swing: int, state: State, keys: dict[str, str]) -> None:
    """Split the attack in two by a state.

    Each of the two attacks needs the riders after it, since `hit:` looks to the nearest.
    """
    attack, *riders = draft.steps[swing:]
    special = replace(attack, branches=(state,), keys=keys)
    usual = replace(attack, branches=(State(state.subject, state.state, negated=True),))
    draft.steps[swing:] = [special, *riders, usual, *riders]
