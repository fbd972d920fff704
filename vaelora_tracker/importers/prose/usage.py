"""Reads what an entry costs and how often it can be used, from its section, name and text.

A limit that is printed is always kept, even beside words that are not understood: without it,
`go` would use the entry every round.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaelora_tracker.importers.prose import wording
from vaelora_tracker.importers.prose.clauses.triggers import TYPES, only_types
from vaelora_tracker.importers.prose.draft import FORMS, Draft, GameRules
from vaelora_tracker.importers.prose.features import Feature

_SECTION_TERMS = {"trait": "free", "bonus": "bonus", "reaction": "reaction", "lair": "ask"}
_SECTION_MOMENTS = {
    "legendary": "other turn ends",
    "mythic": "other turn ends",
    "lair": "lair acts",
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

_PERIODS = {
    "turn": "turn",
    "round": "round",
    "day": r"day|dawn|dusk|night|long rest|lr|24 hours",
    "rest": r"(?:short |(?:short|long)(?: rest)?(?: or (?:a )?|/)(?:long|short) )?rest|sr",
    "fight": r"encounter|combat|fight|battle|(?:[0-9]+ )?(?:minute|hour)s?",
    "ever": r"week|tenday|month|year|[0-9]+ days",
}
_PERIOD = "|".join(_PERIODS.values())
_TIMES = r"(?:[1-9][0-9]?|once|twice|thrice|one|two|three|four|five|six)"
USES = rf"\b{_TIMES}(?: ?(?:[x×e]|times?|uses?))?(?: ?/ ?| (?:per|an?|each|every) )(?:{_PERIOD})\b"
"""The pattern of `3/Day` and of `once per short rest`."""
_LIMIT = re.compile(
    rf"(?P<uses>{USES})(?: each)?"
    r"|\brecharges?:? ?(?:on )?(?:a )?(?:roll of )?(?P<roll>[1-6])"
    r"(?:(?: ?[-—/] ?| or | to |, ?)[1-6])*\b\+?"
    r"|\brecharges?:? (?:after |on |with |at |upon )?(?:finishing )?(?:an? )?"
    rf"(?P<rest>{_PERIOD})\b|\b(?P<ever>[1-9][0-9]?) uses?\b(?! of)",
    re.IGNORECASE,
)
_THIS = r"(?:this|that|the) (?:legendary )?(?:action|ability|feature|trait|attack|reaction|power)"
_LIMITING_SENTENCE = re.compile(
    r"(?:failure or success: |(?:once|after) (?![^,]*times)[^,]*, )?"
    rf"(?:SELF|it) can't (?:(?:take|use) (?:{_THIS}|it)|do so) again "
    r"(?:until (?:(?P<round>the start of its next turn)|the next |it (?:finishes|completes) an? )"
    rf"|for )(?P<period>{_PERIOD})?"
    rf"|(?:(?:SELF|it) can (?:only )?(?:use {_THIS}|do so)|{_THIS} can (?:only )?be used) "
    rf"(?:only |up to )?(?P<uses>{USES})"
)
_COST = re.compile(r"\b(?:costs? ([1-9])(?: (?:legendary )?actions?)?|([1-9]) actions?)\b")


class Limit(NamedTuple):
    """How often something can be used: so many times a period, or after a recharge roll."""

    number: int
    period: str

    def term(self, game: GameRules) -> str:
        if self.period == "recharge":
            return f"recharge {self.number}"
        if self.period == "ever":
            return f"{self.number} uses"
        is_fight = self.period == "rest" and not game.has_short_rests
        return f"{self.number}/{'fight' if is_fight else self.period}"


def _period(words: str) -> str:
    ends = (name for name, pattern in _PERIODS.items() if re.fullmatch(pattern, words.lower()))
    return next(ends)


def _uses(text: str) -> Limit:
    times = re.match(_TIMES, text.lower())
    period = re.search(rf"(?:/ ?| (?:per|an?|each|every) )({_PERIOD})$", text.lower())
    assert times
    assert period
    return Limit(wording.number(times[0]), _period(period[1]))


def _limit(found: re.Match[str]) -> Limit:
    if found["ever"]:
        return Limit(int(found["ever"]), "ever")
    if found["roll"]:
        return Limit(int(found["roll"]), "recharge")
    return _uses(found["uses"]) if found["uses"] else Limit(1, _period(found["rest"]))


def _without_lair(text: str) -> str:
    return re.sub(rf"(?i),? or {USES} in (?:its )?lair", "", wording.tidy(text))


def limits_in(text: str) -> list[Limit]:
    """Return every limit that the text names, but for the higher one that holds in a lair."""
    return [_limit(found) for found in _LIMIT.finditer(_without_lair(text))]


def bare_name(name: str) -> str:
    """Return an entry's name without its brackets and its limit."""
    name = re.sub(r"\s*[(\[].*", "", name) or name
    limit = _LIMIT.search(wording.tidy(name))
    return (name[: limit.start()].strip(" ,:-–—") if limit else "") or name


def remarks(feature: Feature) -> str:
    """Return what an entry's name says beyond the name itself, with its `usage`."""
    rest = feature.name.removeprefix(bare_name(feature.name))
    return "; ".join(filter(None, (re.sub(r"[()\[\]]", ";", rest).strip("; "), feature.usage)))


def legendary_uses(text: str) -> int:
    found = re.search(rf"(?:take|uses:?) ({wording.COUNT})|^([1-9])\b", text.lower())
    return wording.number(found[1] or found[2]) if found else 3


def add_limit(draft: Draft, limit: Limit) -> bool:
    """Return whether the draft has the limit now. A power has one recharge and one count."""
    term = limit.term(draft.block.game)
    if any(one.startswith("recharge") == term.startswith("recharge") for one in draft.limits):
        return term in draft.limits
    draft.limits.append(term)
    if limit.period == "rest" and not draft.block.game.has_short_rests:
        draft.assume("it has a short rest between fights.")
    if limit.period == "ever":
        draft.assume("uses that take more than a day to come back do not come back by themselves.")
    return True


def read(draft: Draft, feature: Feature) -> list[str]:
    """Give the draft the entry's cost and limits. Returns the remarks that are not understood."""
    if feature.section in _SECTION_TERMS:
        draft.terms.append(_SECTION_TERMS[feature.section])
    draft.moment = _SECTION_MOMENTS.get(feature.section, "")
    said = wording.tidy(remarks(feature)).lower()
    said = re.sub("^(?=[2-5]-6$)", "recharge ", said).replace("daily", "1/day")
    if feature.section in ("legendary", "mythic"):
        cost = _COST.search(said)
        draft.terms.append(f"{cost[1] or cost[2] if cost else 1} legendary")
    if _without_lair(said) != said:
        draft.assume("it is not in its lair.")
    for limit in limits_in(said):
        add_limit(draft, limit)
    if re.search(r"\brecharge", said) and not draft.limits:
        add_limit(draft, Limit(1, "fight"))
    return list(_unread_remarks(draft, _COST.sub("", _LIMIT.sub("", _without_lair(said)))))


def _unread_remarks(draft: Draft, text: str) -> Iterator[str]:
    for remark in filter(None, (one.strip(" ,.:-") for one in text.split(";"))):
        if re.search(r"\bform\b|\bonly$|^requires ", remark):
            draft.assume(FORMS)
        elif remark == "bonus action" and not draft.terms:
            draft.terms.append("bonus")
        else:
            yield f"{draft.name}: {remark}"


def take_limits(draft: Draft, text: str) -> str:
    """Give the draft the limits that its text sets on the whole entry, and return the rest."""
    text = wording.tidy(text)
    opening = _LIMIT.match(text, int(text.startswith("(")))
    gap = opening and re.match(r"(?:\)[.:,]?|[.:,]) ", text[opening.end() :])
    if opening and gap and add_limit(draft, _limit(opening)):
        text = text[opening.end() + gap.end() :]
        text = text[:1].upper() + text[1:]
    closing = re.search(r" \(([^()]*)\)\.?$", text)
    own = closing and text[: closing.start()].endswith(".") and _LIMIT.fullmatch(closing[1])
    if closing and own and add_limit(draft, _limit(own)):
        text = text[: closing.start()]
    for sentence in wording.split(text):
        if not re.search("again|only|times|once|twice|/", sentence):
            continue
        found = _LIMITING_SENTENCE.fullmatch(draft.block.wording.plain(sentence[:300]))
        if not found or not any(found.groups()):
            continue
        if found["uses"]:
            limit = _uses(found["uses"])
        else:
            limit = Limit(1, "round" if found["round"] else _period(found["period"]))
        if add_limit(draft, limit):
            text = text.replace(sentence, "").strip()
    return text


def show_in_time(draft: Draft, plain: str) -> None:
    """Make a trait that is only text come up at the moment that it speaks of."""
    if draft.moment or "bonus" in draft.terms:
        return
    if harm := re.search(rf"(?:takes|subjected to) (?:at least [0-9]+ )?({TYPES})", plain[:120]):
        draft.moment, draft.only = "harmed", only_types(harm[1])
    else:
        spoken_of = (moment for words, moment in _MOMENTS.items() if re.search(words, plain[:160]))
        draft.moment = next(spoken_of, "")
