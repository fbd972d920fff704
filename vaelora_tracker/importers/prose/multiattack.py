"""Reads Multiattack: the attacks that it names, with a power for each choice."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from vaelora_tracker.engine.text import listed
from vaelora_tracker.importers.prose import sentences
from vaelora_tracker.importers.prose.clauses import effects
from vaelora_tracker.importers.prose.draft import FORMS, MIXED, Draft, Lacking, NotRead
from vaelora_tracker.importers.prose.wording import COUNT, entry_named, number
from vaelora_tracker.powers.text import YesNo


class Swing(NamedTuple):
    name: str
    is_optional: bool = False
    is_thrown: bool = False

    def __str__(self) -> str:
        return f"thrown {self.name}" if self.is_thrown else self.name


Routine = tuple[Swing, ...]

MOST = 8
"""Choices. Any others can still be made with `attack`."""

_NAME = r"(?:(?!attacks?\b|or\b|and\b|with\b|if\b|in\b|twice\b)[a-z'-]+ ?){1,4}(?<! )"
_NAMES = rf"{_NAME}(?:(?:,? or |, )(?:with )?{_NAME})*"
_KIND = r"(?:(?P<kind>melee|ranged) )?(?:weapon )?"
_IF_READY = r"(?:,? if (?:it can|(?:it's |it is )?available|able))"
_OPENING = (
    r"(?:(?:in|while in) [a-z ]+ form, |or |alternatively, )?(?:SELF|it) (?:can |then |either )*"
)
_OPTIONAL = (
    rf"(?:(?:it |SELF )?can (?:also )?use|(?:if it can, )?(?:it |SELF )?uses) (?:either )?"
    rf"(?P<names>{_NAMES}){_IF_READY}?"
)
_PADDING = re.compile(
    r"spellcasting to cast |\([a-d]\) | \((?:\w+ form|level [0-9] version)\)"
    r"|^if SELF is grappling a creature, (?=SELF can also)|(?<=\w) once$"
)
_OR = re.compile(rf"(?:,| —)? or (?=(?:it )?(?:makes? |uses |attacks )|(?!an? ){COUNT})")
_AND = re.compile(
    rf"(?:,? and|(?<!can),)(?:,| then)? (?={COUNT}|(?:it )?(?:makes|uses|can use)|if it can)"
)


def _of_kind(draft: Draft, kind: str | None) -> list[str]:
    attacks = draft.block.attacks
    found = [
        name for name in attacks if not kind or (kind == "ranged") == ("ranged" in attacks[name])
    ] or [name for name in attacks if name in draft.block.thrown]
    if not found:
        raise NotRead
    return found


def _entries(draft: Draft, names: str) -> list[str]:
    return [effects.entry(draft, name) for name in re.split("(?:,? or |, )(?:with )?", names)]


def _item(draft: Draft, text: str) -> list[Routine]:
    """Return the ways of making "two with its claws or harpoon"."""
    text = re.sub("^(?:it )?(?:makes? )?(?:either )?", "", text)
    if found := re.fullmatch(rf"(?P<count>{COUNT}) {_KIND}attacks?", text):
        names = _of_kind(draft, found["kind"])
    elif found := (
        re.fullmatch(
            rf"(?P<count>{COUNT}) (?:{_KIND}attacks?,? )?(?:either )?(?:with|using|to) "
            rf"(?P<names>{_NAMES})(?: in any combination)?",
            text,
        )
        or re.fullmatch(rf"(?P<count>{COUNT}) (?P<names>{_NAMES})(?: attacks?|(?<=strikes))", text)
        or re.fullmatch(
            rf"(?:can use|uses) (?P<names>{_NAMES}) (?P<count>{COUNT})(?: times)?", text
        )
        or re.fullmatch(rf"attacks (?P<count>{COUNT})(?: times)? with (?P<names>{_NAMES})", text)
    ):
        names = _entries(draft, found["names"])
    elif found := re.fullmatch(_OPTIONAL, text):
        is_optional = bool(re.search(r"\b(?:can|if)\b", text))
        return [(Swing(name, is_optional),) for name in _entries(draft, found["names"])]
    else:
        raise NotRead
    thrown = draft.block.thrown if found.groupdict().get("kind") == "ranged" else ()
    return [(Swing(name, is_thrown=name in thrown),) * number(found["count"]) for name in names]


def _restricted(draft: Draft, text: str) -> list[Routine] | None:
    head = rf"(?:makes )?(?P<count>{COUNT}) {_KIND}attacks, "
    if found := re.fullmatch(
        rf"{head}only one of which can be (?:with )?(?P<name>{_NAME})(?: attack)?", text
    ):
        once, count = entry_named(found["name"], draft.block.attacks), number(found["count"])
        others = [name for name in _of_kind(draft, found["kind"]) if name != once]
        lasts = [(name, last or name) for name in others for last in (once, name)]
        return [(*[Swing(name)] * (count - 1), Swing(last)) for name, last in lasts]
    if found := re.fullmatch(rf"{head}each one with a different weapon", text):
        names, count = _of_kind(draft, found["kind"]), number(found["count"])
        return [tuple(map(Swing, names[i : i + count])) for i in range(len(names) - count + 1)]
    return None


def _routines(draft: Draft, text: str) -> list[Routine]:
    routines: list[Routine] = []
    total = None
    for choice in _OR.split(re.sub(rf"^attacks ({COUNT})(?: times)?[,:] ", r"\1 attacks: ", text)):
        if (restricted := _restricted(draft, choice)) is not None:
            routines += restricted
            continue
        head = re.match(
            rf"(?:makes? )?(?:either )?({COUNT}) {_KIND}attacks(?::| —|,(?= one)) ", choice
        )
        if head or re.match(rf"(?:makes? )?{COUNT} {_KIND}attacks", choice):
            total = number(head[1]) if head else None
        items = [
            _item(draft, one) for one in _AND.split(choice[head.end() if head else 0 :])[:MOST]
        ]
        found = [sum(way, ()) for way in product(*(ways[:3] for ways in items))]
        if total and any(sum(not move.is_optional for move in way) != total for way in found):
            raise NotRead
        routines += found
    return routines


def _replaced(draft: Draft, routines: Sequence[Routine], text: str) -> list[Routine] | None:
    found = re.fullmatch(
        rf"(?:(?:when|while) [a-z ]+, )?(?:it|SELF) can (?:use|make) (?:one )?(?P<new>{_NAME})"
        r"(?: attack)? (?:in place|instead) of "
        rf"(?:its )?(?P<count>{COUNT}|any)? ?(?P<old>{_NAMES})?"
        r"(?: ?attacks?)?",
        text,
    ) or re.fullmatch(
        rf"(?:it|SELF) can replace (?P<count>{COUNT}|any|the) (?:of (?:the|these|those) )?"
        rf"(?:(?P<old>{_NAME}) )?attacks? with (?:a use of )?(?P<new>{_NAMES})"
        rf"(?: attack)?{_IF_READY}?",
        text,
    )
    if not found:
        return None
    count = 1 if found["count"] in (None, "any", "the") else number(found["count"])
    is_any = found["old"] in (None, "other", "melee")
    more = []
    for new, routine in product(_entries(draft, found["new"]), routines):
        for old in routine[-1:] if is_any else map(Swing, _entries(draft, found["old"])):
            if routine.count(old) >= count:
                at = len(routine) - routine[::-1].index(old) - count
                more.append((*routine[:at], Swing(new), *routine[at + count :]))
    return more or None


def _read_sentence(draft: Draft, routines: list[Routine], plain: str) -> list[Routine]:
    if more := _replaced(draft, routines, plain):
        return routines + more
    if re.fullmatch(r"in hybrid form, it can attack like an? \w+ or an? \w+", plain) and routines:
        return routines
    if extra := re.fullmatch(rf"if it has an? {_NAME} drawn, it can also make (.*)", plain):
        return [old + new for old in routines for new in ((), *_item(draft, extra[1]))]
    if each := re.fullmatch("(.*), each of which it can replace with one use of (.*)", plain):
        routines = _read_sentence(draft, routines, each[1])
        return _read_sentence(draft, routines, f"it can replace any attack with {each[2]}")
    opening = re.match(_OPENING, plain)
    if not opening:
        raise NotRead
    text = re.sub(r"^attack like an? \w+ or ", "", plain[opening.end() :])
    try:
        found = _routines(draft, re.sub("^(?:also )?use ", "can use ", text))
    except Lacking:
        if not re.match("in [a-z ]+ form", plain):
            raise
        # Some lists give each form a stat block of its own, with only that form's attacks.
        draft.assume(FORMS)
        return routines
    is_lead = all(move.is_optional for routine in routines for move in routine)
    is_tail = all(move.is_optional for routine in found for move in routine)
    is_tail |= plain.startswith("it then")
    if routines and (is_lead or is_tail):
        return [first + second for first in routines for second in found]
    if routines and not re.match("or |in |while in |alternatively", plain):
        raise NotRead
    return routines + found


def _write(draft: Draft, routine: Routine) -> None:
    for move in routine:
        draft.branches = (YesNo(f"Use {move.name}?"),) if move.is_optional else ()
        effects.use(draft, move.name, is_thrown=move.is_thrown)
    draft.branches = ()


def _read_rest(draft: Draft, texts: Sequence[str]) -> None:
    draft.subject = "self"
    # `hit:` sees only the nearest attack, so what hangs on several is left to the GM.
    draft.is_open = sum(step.verb == "attack" for step in draft.steps) == 1
    if draft.is_open or not any(" hit" in text for text in texts):
        sentences.read(draft, texts)
    else:
        draft.leave(" ".join(texts))


def _from_fields(draft: Draft, given: Sequence[tuple[str, int]]) -> None:
    named = [(entry_named(name.lower(), draft.block.actions), count) for name, count in given]
    if all(name for name, _ in named):
        _write(draft, tuple(Swing(name) for name, count in named if name for _ in range(count)))


def read(draft: Draft, texts: Sequence[str], given: Sequence[tuple[str, int]]) -> list[Draft]:
    """Fill the draft with the first choice, and give the others. `given` is a format's own list."""
    routines: list[Routine] = []
    rest: list[str] = []
    for text in texts:
        try:
            if rest or len(text) > sentences.LONGEST:
                raise NotRead
            plain = _PADDING.sub("", draft.block.wording.plain(text))
            routines = _read_sentence(draft, routines, plain)[: MOST * 2]
        except NotRead:
            rest.append(text)
    routines = list(dict.fromkeys(routines))[:MOST]
    if not routines:
        _from_fields(draft, given)
        if rest:
            draft.leave(" ".join(rest))
        return []
    others: list[Draft] = []
    for routine in routines[1:]:
        new = Counter(routine) - Counter(routines[0])
        label = listed([str(move) for move in new or dict.fromkeys(routine)])
        if any(other.name == f"{draft.name} ({label})" for other in others):
            label = ", ".join(map(str, routine))
        others.append(draft.sibling(f"{draft.name} ({label})"))
        _write(others[-1], routine)
        draft.assume(MIXED)
    _write(draft, routines[0])
    if rest:
        for one in (draft, *others):
            _read_rest(one, rest)
    return others
