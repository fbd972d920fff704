"""Checks the promise behind "whole": each die, DC and limit of an entry is in what runs.

The clauses are meant to keep that promise by themselves. This check looks only at the text that
went in and the powers that came out, so it also holds where a clause passes over too much.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from vaelora_tracker.importers.prose import usage, wording
from vaelora_tracker.importers.prose.draft import Draft

_DICE = re.compile(
    r"(?<![a-z0-9])([0-9]*)d([0-9]++)(?! tests?\b)(?: ?([-+]) ?([0-9]+)(?![0-9d]))?", re.IGNORECASE
)
_PRINTED_DC = re.compile(r"\bdc(?::| of)? ?([0-9]+)", re.IGNORECASE)
_RUNNING_DC = re.compile(r"(?:\bdc|escape=|\b(?:str|dex|con|int|wis|cha):|<taken\+)([0-9]+)")


def _dice(text: str) -> Counter[str]:
    found = _DICE.findall(text)
    return Counter(f"{count or 1}d{sides}{sign}{bonus}" for count, sides, sign, bonus in found)


def missing(text: str, drafts: Sequence[Draft], beside: Iterable[str] = ()) -> list[str]:
    """Return the sentences of `text` that hold a die, a DC or a limit which is not run.

    `beside` is what the entry puts on the sheet apart from its powers, such as an attack.
    """
    steps = [str(step.built()) for draft in drafts for step in draft.steps if step.verb != "say"]
    always = [value for draft in drafts for value in draft.always.values()]
    running = " ; ".join((*steps, *always, *beside))
    terms = {term for draft in drafts if draft.steps for term in (*draft.terms, *draft.limits)}
    dice, dcs, game = (
        _dice(text) - _dice(running),
        _RUNNING_DC.findall(running),
        drafts[0].block.game,
    )
    return [
        sentence
        for sentence in wording.split(text)
        if dice.keys() & _dice(sentence).keys()
        or set(_PRINTED_DC.findall(sentence)).difference(dcs)
        or any(limit.term(game) not in terms for limit in usage.limits_in(sentence))
    ]
