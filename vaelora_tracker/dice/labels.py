"""Telling a quick roll's label from its dice: `2d6[fire]`, or the words in `d20+5 stealth`."""

import re

from vaelora_tracker.dice.notation import DIE
from vaelora_tracker.errors import Ambiguous, Malformed

EXPLICIT_DICE = re.compile(rf"(?<![^\W\dx]){DIE}", re.IGNORECASE)

_NOTATION = r"(?:adv|dis|vs|d[rcfhl]|k[hl]?|cs|[tsxхd])(?![^\W\d]|['’])"
_WORD = rf"(?!{_NOTATION})[^\W\d_]+(?:['’-](?!{DIE})[^\W\d_]+)*(?![\w%])"
_LABEL = re.compile(
    rf"(?<!\[)\[(?P<bracketed>[^\[\]]*)\]|(?<=\s)(?P<words>{_WORD}(?:,?\s+{_WORD})*(?:[.!?]+\s*$)?)",
    re.IGNORECASE,
)
_MAY_FOLLOW = re.compile(
    r"\s*(?:$|[-−–+*×/÷)},<>≤≥\[\]]|(?:adv|dis|vs|d[rc]|x)(?![a-z]))", re.IGNORECASE
)

_KEYWORDS = {
    **{word: word for word in ("adv", "dis", "secret")},
    **{"advantage": "adv", "disadvantage": "dis", "disadv": "dis", "versus": "vs"},
}
"""A label one slip away from any of these was more likely meant as the keyword."""

_REAL_WORDS = ("wis", "his", "is", "dig", "dim", "dip")
"""These are one slip away too, but are more often meant."""

_INSTRUCTIONS = {
    **{"v": "vs", "ad": "adv", "di": "dis", "disad": "dis", "keep": "kh1", "drop": "dl1"},
    **{"highest": "kh1", "lowest": "kl1", "reroll": "ro1", "ro": "ro1", "rr": "rr1", "mi": "mi2"},
    **{"explode": "!", "exploding": "!", "halved": "/2", "doubled": "*2"},
    **{"half": "/2", "double": "*2", "twice": "*2"},
}
"""Words that ask for something which a label would not do, and the notation that does it."""


def split_labels(text: str) -> tuple[str, list[str]]:
    """Split the labels off a roll. Bare words are labels only after explicit dice."""
    labels: list[str] = []
    dice = EXPLICIT_DICE.search(text)

    def take(found: re.Match[str]) -> str:
        before, words = text[: found.start()].rstrip(), found["words"]
        if words and not (dice and dice.start() < found.start()):
            return found[0]
        if before.endswith(tuple("+-−*/")) or not _MAY_FOLLOW.match(text, found.end()):
            rest = text[found.start() :].strip()[:40]
            raise Malformed(f"Cannot read `{rest}` as dice. A label may hold anything after `#`.")
        if words:
            _refuse_keywords(before[-40:], words)
        elif found["bracketed"].strip(" ,0123456789") == "":
            raise Malformed(f"`{found[0][:40]}` is no label. Real dice follow ` = `.")
        labels.append((words or found["bracketed"]).strip())
        return " "

    return _LABEL.sub(take, text), labels


def _refuse_keywords(dice: str, label: str) -> None:
    for word in re.findall(r"[\w'’-]+", label.lower()):
        if word in _REAL_WORDS:
            continue
        near = (meant for keyword, meant in _KEYWORDS.items() if _is_near(word, keyword))
        if meant := _INSTRUCTIONS.get(word) or next(near, ""):
            if meant[0] in "*/":
                rolled = f"({dice}){meant}"
            else:
                rolled = f"{dice} {meant}" if meant.isalpha() else meant
            raise Ambiguous(
                f"`{word[:40]}` may be meant to change the roll. "
                f"Type `{rolled}` for that, or `{dice} # {label[:40]}` for a label."
            )


def _is_near(word: str, keyword: str) -> bool:
    """Whether they differ by at most one letter changed, added or left out, or one swap."""
    pairs = enumerate(zip(word, keyword, strict=False))
    at = next((at for at, (a, b) in pairs if a != b), min(len(word), len(keyword)))
    a, b = word[at:], keyword[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
