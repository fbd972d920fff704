"""A stat block's resistances, weaknesses and immunities, with their provisos."""

import re
from typing import NamedTuple

from vaelora_tracker.importers import cells
from vaelora_tracker.importers.records import list_of, text_of

_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_PROVISO = re.compile(r"\b(?:from|that|while|except|not made)\b.*|\(.*")
_MUNDANE = re.compile(
    r"(?:from|that is|that's) nonmagical(?: (?:weapons|attacks|sources|weapon attacks))?"
    r"(?: (?:that (?:aren't|are not|isn't)|not)(?: made with)? (silver|adamantine)(?:ed)?"
    r"(?: weapons)?)?|\(nonmagical\)"
)


class Defences(NamedTuple):
    words: list[str]
    """As `resist`, `weak` and `immune` take them."""
    unread: list[str]
    """Each with a proviso that the sheet cannot hold. These are not applied."""
    spells: list[str]
    """Those to which it owes a defence, as in `slashing (from stoneskin)`."""


def _words(text: str) -> list[str]:
    words = (word.strip(" .").removesuffix(" damage") for word in re.split(r",|\band\b", text))
    return [word for word in words if cells.value(word) not in ("", "none")]


def read(value: object) -> Defences:
    """Some formats cut the printed line at each comma, so the parts are joined again first."""
    found = Defences([], [], [])
    lists = [value] if all(isinstance(one, str) for one in list_of(value)) else list_of(value)
    for one in lists:
        items = map(text_of, list_of(one))
        text = ", ".join(
            item + (";" if _PROVISO.search(item.split(";")[-1]) else "") for item in items
        )
        text = re.sub("non[- ]magical", "nonmagical", text.lower().replace("’", "'"))
        for group in text.split(";"):
            _read_group(group.strip(" ,."), found)
    return found._replace(words=list(dict.fromkeys(found.words)))


def _read_group(text: str, found: Defences) -> None:
    if spell := re.search(r" \(from ([a-z]+)\)$", text):
        found.spells.append(spell[1])
        text = text[: spell.start()]
    proviso = _PROVISO.search(text)
    words = _words(text[: proviso.start()] if proviso else text)
    is_led = any(word.startswith("nonmagical ") for word in words)
    if not proviso and not is_led:
        found.words.extend(words)
        return
    words = [word.removeprefix("nonmagical ") for word in words]
    # In "cold, bludgeoning, and slashing from …", it is only about the weapons' types.
    covered = [word for word in words if word in _PHYSICAL] or words[-1:]
    found.words.extend(word for word in words if word not in covered)
    mundane = _MUNDANE.fullmatch(proviso[0].strip(" .")) if proviso else None
    if mundane or not proviso:
        metal = f"non{mundane[1]} " if mundane and mundane[1] else ""
        found.words.extend(f"nonmagical {metal}{word}" for word in covered)
    else:
        found.unread.append(f"{'nonmagical ' * is_led}{', '.join(covered)} {proviso[0]}".strip())
