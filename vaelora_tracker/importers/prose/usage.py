"""What an entry takes and how often it can be used: its section, and the brackets in its name."""

import re

from vaelora_tracker.importers.prose import wording
from vaelora_tracker.importers.prose.clauses.triggers import TYPES, only_types
from vaelora_tracker.importers.prose.draft import FORMS, Draft
from vaelora_tracker.importers.prose.features import Feature

_SECTIONS = {
    "trait": ["free"],
    "bonus": ["bonus"],
    "reaction": ["reaction"],
    "lair": ["ask"],
}
_SECTION_MOMENTS = {
    "legendary": "other turn ends",
    "mythic": "other turn ends",
    "lair": "round starts",
}
_MOMENTS = {
    r"(?:drops|reduced?s?(?: it| SELF)?) to 0 hit points|\b(?:SELF|it) dies|with 0 hit": "falls",
    r"(?:hits|damages) (?:SELF|it)\b|SELF is hit": "is hit",
    r"^(?:when |if )?an?y? (?:\w+ )?creature [\w ]*starts its turn": "other turn starts",
    r"(?:start of|starts) (?:its|each of its|SELF's) turn": "turn starts",
    r"(?:SELF|it) (?:hits|scores)\b": "hits",
    r"when it takes damage": "harmed",
    r"ends its turn": "turn ends",
    r"during its first turn|first round": "fight starts",
}


def bare_name(name: str) -> str:
    return re.sub(r"\s*\(.*", "", name) or name


def legendary_uses(text: str) -> int:
    found = re.search(rf"(?:take|uses:?) ({wording.COUNT})|^([1-9])\b", text.lower())
    return wording.number(found[1] or found[2]) if found else 3


def read(draft: Draft, feature: Feature) -> None:
    draft.terms += _SECTIONS.get(feature.section, [])
    draft.moment = _SECTION_MOMENTS.get(feature.section, "")
    cost = 1
    remarks = [*re.findall(r"\(([^()]*)\)", feature.name), feature.usage]
    for remark in filter(None, re.split("; ?", wording.tidy(";".join(remarks)).lower())):
        if found := re.fullmatch(r"recharges? (?:on (?:a )?)?([1-6])(?: ?- ?6)?", remark):
            draft.terms.append(f"recharge {found[1]}")
        elif found := re.fullmatch(r"([1-9][0-9]?)/(day|turn|round)(?: each)?(,? or .*)?", remark):
            draft.terms.append(f"{found[1]}/{found[2]}")
            if found[3]:
                draft.assume("it is not in its lair.")
        elif found := re.fullmatch(r"(?:recharges? after a|([1-9])/) ?(.*)rest", remark):
            is_short = "short" in found[2] or not found[2]
            draft.terms.append(f"{found[1] or 1}/{'fight' if is_short else 'day'}")
            draft.assume("it has a short rest between fights, and a long one each day.")
        elif found := re.fullmatch(r"(?:costs )?([1-9]) actions?", remark):
            cost = int(found[1])
        elif re.search(r"\bform\b|\bonly$|^requires ", remark):
            draft.assume(FORMS)
        else:
            draft.leave(f"{draft.name}: {remark}")
    if feature.section in ("legendary", "mythic"):
        draft.terms.append(f"{cost} legendary")


def share(option: Draft, whole: str) -> None:
    """The choices of one entry have one recharge, or one number of uses, between them."""
    if any(re.match("recharge|[0-9]+/", term) for term in option.terms):
        option.terms.append(f"shares {re.sub('[,;:]', '', whole)}")


def show_in_time(draft: Draft, plain: str) -> None:
    """Have a trait that is only text come up at the moment that it speaks of."""
    if draft.moment or "bonus" in draft.terms:
        return
    if harm := re.search(rf"(?:takes|subjected to) (?:at least [0-9]+ )?({TYPES})", plain[:120]):
        draft.moment, draft.only = "harmed", only_types(harm[1])
    else:
        spoken_of = (moment for words, moment in _MOMENTS.items() if re.search(words, plain[:160]))
        draft.moment = next(spoken_of, "")
