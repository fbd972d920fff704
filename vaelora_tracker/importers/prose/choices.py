"""Finds the options of an entry such as Breath Weapons, which share its limit.

Books print the options inside the entry's text, and many files list them as the entries after it.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from vaelora_tracker.importers.prose import usage, wording
from vaelora_tracker.importers.prose.features import Feature

MOST = 12
_OFFERS = re.compile(r"the following(?! benefits)|as detailed below|one of these")
_ONLY_OFFERS = re.compile(
    r"(?:\([^()]*\)\.? )?[\w', -]*\b(?:one|either|any) of (?:the following|these)[\w ]*[.:]?"
)
_OFFERS_ENTRIES = re.compile(
    r"\b(?:(?:one|either|any|two|three) of (?:the following|these)|the following (?:\w+ ){0,2}\w+s"
    r"(?=[.:]|$)|(?:listed|described|detailed) below)[^.:]*"
    r"(?:[.:]?$|[.:] (?P<first>[A-Z][\w ]+)\. )"
)
_WORD = r"[A-Z][\w'-]+"
_OPTION = re.compile(
    rf"(?:^|(?<=[.:] ))(?:[1-9][.)] )?({_WORD}(?: (?:{_WORD}|of|to|by|the)){{0,3}}"
    r"(?: \([^()]{1,60}\))?)\. "
)
_STANDS_ALONE = re.compile(r"(?i)multiattack|spellcasting|shape|frightful presence")


def options_in(feature: Feature) -> tuple[str, list[Feature]]:
    """Return the words that lead in, and the options within the entry's text, if it has any."""
    lead, *pieces = _OPTION.split(text := wording.tidy(feature.text))
    options = list(zip(pieces[::2], pieces[1::2], strict=True))
    if len(options) < 2:
        lead, *bullets = text.split(" • ")
        name = usage.bare_name(feature.name)
        options = [(f"{name} ({number})", one) for number, one in enumerate(bullets, 1)]
    if not (_OFFERS.search(lead) and 2 <= len(options) <= MOST):
        return text, []
    return lead.strip(), [Feature(name, text.strip(), feature.section) for name, text in options]


def only_offers(text: str) -> bool:
    """Return whether the text says no more than "it uses one of the following"."""
    return bool(_ONLY_OFFERS.fullmatch(wording.tidy(text).strip()))


def with_groups(features: Sequence[Feature]) -> list[Feature]:
    """Return the entries, with the limit of each that offers a choice also on its options."""
    found = list(features)
    for at, head in enumerate(features):
        opening = re.match(r"\(([^()]*)\)", head.text)
        remarks = usage.remarks(head) or (opening[1] if opening else "")
        if not remarks or not (
            _offers_entries(head) or _heads_its_kin(head, features[at + 1 : at + 3])
        ):
            continue
        group = usage.bare_name(head.name)
        for place, option in enumerate(_options_after(head, features[at + 1 :]), at + 1):
            both = "; ".join(filter(None, (option.usage, remarks)))
            found[place] = option._replace(usage=both, group=group)
            found[at] = head._replace(group=group)
    return found


def _offers_entries(head: Feature) -> bool:
    """Return whether its text ends by offering a choice, or after no more than the first option."""
    offer = _OFFERS_ENTRIES.search(head.text)
    if not offer or options_in(head)[1] or re.search(r"\bspells\b|DC", head.text[: offer.end()]):
        return not head.text
    return not offer["first"] or _is_kin(head, offer["first"])


def _heads_its_kin(head: Feature, following: Sequence[Feature]) -> bool:
    """Return whether it has no numbers of its own, and two entries named like it follow."""
    is_bare = not re.search(r"[0-9]d[0-9]|DC|to hit", head.text)
    return is_bare and sum(_is_kin(head, other.name) for other in following) == 2


def _is_kin(head: Feature, name: str) -> bool:
    words = re.findall(r"\w{3,}", usage.bare_name(name).lower())
    return any(word.removesuffix("s") in head.name.lower() for word in words)


def _options_after(head: Feature, later: Sequence[Feature]) -> list[Feature]:
    """Return the entries that are the head's options: up to the last with a like name."""

    def may_be_one(other: Feature) -> bool:
        has_limit = usage.limits_in(usage.remarks(other))
        return other.section == head.section and not (has_limit or _STANDS_ALONE.search(other.name))

    run = list(takewhile(may_be_one, later[:MOST]))
    kin = [at for at, other in enumerate(run) if _is_kin(head, other.name)]
    if len(kin) > 1:
        return run[: kin[-1] + 1]
    return list(takewhile(lambda other: "Weapon Attack" not in other.text, run))
