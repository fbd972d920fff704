"""Respelling stored dice that are now refused, so that they roll what they rolled before."""

import re

from vaelora_tracker.dice.notation import DIE
from vaelora_tracker.dice.suffixes import SUFFIX, TIMES

_DICE = re.compile(r"(?<![^\W\dx])([0-9]{0,7})[dwкд]([0-9]{1,5}|%)", re.IGNORECASE)
_SUFFIX = re.compile(SUFFIX.pattern, re.IGNORECASE)
_TIMES = re.compile(TIMES.pattern, re.IGNORECASE)
_SUMMED = re.compile(rf"(?<![^\s=])[^\s=]*{DIE}[^\s=t]*[-+]$", re.IGNORECASE)
"""Dice that are added up, just before more dice. A comparison after those is with the sum."""
_ORDER = ("reroll", "least", "explode", "keep", "target")


def upgraded_dice(text: str) -> str:
    """Return any text of save format 2 or content format 1 with its dice respelt."""
    pieces, at = [], 0
    while dice := _DICE.search(text, at):
        respelt, end = _respelt(text, dice)
        pieces += [text[at : dice.start()], respelt]
        at = end
    return "".join((*pieces, text[at:]))


def _respelt(text: str, dice: re.Match[str]) -> tuple[str, int]:
    """Return these dice with their suffixes as they are now written, and where they ended."""
    sides, before, end = 100 if dice[2] == "%" else int(dice[2]), text[: dice.start()], dice.end()
    suffixes: list[tuple[str, str]] = []
    while suffix := _SUFFIX.match(text, end):
        word, end = suffix[0], suffix.end()
        follows_explosion = word[0] in "<>" and text[suffix.start() - 1] == "!"
        if follows_explosion and int(suffix["target"][:7]) <= sides:
            word = word if _SUMMED.search(before[-100:]) else f"cs{word}"
        suffixes.append((next(kind for kind in _ORDER if suffix[kind]), word))
    kinds = [kind for kind, _ in suffixes]
    if any(_is_late(kind, kinds[:place]) for place, kind in enumerate(kinds)):
        suffixes.sort(key=lambda suffix: _ORDER.index(suffix[0]))
    tail = "".join(word for _, word in suffixes)
    is_lone = dice[1] in ("", "1") and not before.endswith(">") and "explode" not in kinds
    if is_lone and sides > 10 and "cs" in tail.lower():
        return f"({dice[0]}{re.sub('(?i)cs', '', tail)})", end
    times = _TIMES.match(text, end)
    if times and "explode" not in kinds and 1 <= int(times[1]) <= sides:
        return f"{dice[0]}{tail}*", end + 1
    return dice[0] + tail, end


def _is_late(kind: str, earlier: list[str]) -> bool:
    later = {"reroll": ("least", "explode", "keep"), "explode": ("keep",)}.get(kind, ())
    return any(other in later for other in earlier)
