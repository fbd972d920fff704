"""Reading what may follow dice: keeping, dropping, exploding, rerolls, a minimum and a target."""

import re
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.dice.expr import Dice
from vaelora_tracker.dice.numbers import parse_digits
from vaelora_tracker.errors import Ambiguous, Malformed, OverLimit

# A bare `d` drops only when it touches the dice, since `4d6 d4` more likely lacks its `+`.
KEEP = r"(?P<keep>\s*(?:k[hl]?|d[hl])(?![a-z])|d(?=[0-9]))(?P<kept>[0-9]*)"
SUFFIX = re.compile(
    rf"{KEEP}|\s*(?:(?P<explode>!!?)|mi(?P<least>[0-9]+)"
    r"|(?P<reroll>r[or]?)(?P<which>[<>]?=?)(?P<face>[0-9]+)"
    r"|(?:(?:cs)?\s*(?P<compare>[<>]=?)|(?P<at_least>[ts]))\s*(?P<target>[0-9]+))"
)


TIMES = re.compile(r"[xх]([0-9]{1,5})(?![0-9]|[dwкд][0-9%f])")
"""A product written with a letter, straight after dice."""


def read_suffixes(group: Dice, text: str, at: int) -> tuple[Dice, int]:
    """Read all that follows the dice from `at` on. Return the dice, and where that ends."""
    if not 1 <= group.sides <= limits.SIDES:
        kind = OverLimit if group.sides else Malformed
        raise kind(f"A die has from 1 side to the limit of {limits.SIDES:,}, not {group.sides}.")
    joins = drops = False
    while found := SUFFIX.match(text, at):
        _refuse_other_readings(group, found, text)
        if found["keep"] and not group.keep:
            group, drops = group._replace(keep=read_keep(found, group.number)), "d" in found["keep"]
        elif group.special.fudge:
            raise Malformed(f"Fudge dice can be kept or dropped, but take no `{found[0].strip()}`.")
        elif found["explode"] and not group.explode:
            group, joins = group._replace(explode=True), found["explode"] == "!!"
        elif found["least"] and not group.special.least:
            group = _with(group, least=_face(group, found["least"]))
        elif found["reroll"]:
            group = _rerolling(group, found["reroll"], found["which"], found["face"])
        elif found["target"] and not group.target:
            group = _counting(group, found["compare"] or ">=", found["target"])
        else:
            break
        at = found.end()
    if group.target and (group.keep or joins):
        raise Malformed("Dice that are kept, dropped or joined (`!!`) cannot count successes.")
    if group.explode and group.keep:
        group = _with(group, extra_dice="join" if joins else "stay" if drops else "compete")
    _check_that_it_ends(group)
    _refuse_times_a_face(group, text, at)
    return group, at


def _refuse_other_readings(group: Dice, suffix: re.Match[str], text: str) -> None:
    """Refuse a suffix to which other dice tools give another meaning at this place."""
    word = suffix[0].strip()
    is_reordered = group.keep or (suffix["reroll"] and (group.explode or group.special.least))
    if is_reordered and (suffix["explode"] or suffix["reroll"]):
        dice = f"{group.number}d{group.sides}"
        rest = str(group).removeprefix(dice)
        raise Ambiguous(
            f"`{word}` after `{rest}` is applied last in some tools, and first in others. "
            f"Type `{dice}{word}{rest}` to apply it first; applying it last cannot be typed here."
        )
    if not suffix["compare"]:
        return
    goal = f"{suffix['compare'][0]}={suffix['target']}"
    if suffix[0][0] in "<>" and text[suffix.start() - 1] == "!":
        raise Ambiguous(
            f"`!{word}` makes each such face explode in some tools, which cannot be typed here. "
            f"Type `{group}cs{goal}` to count successes, or `({group}){goal}` for the sum."
        )
    if word.startswith("cs") and group.is_lone_and_large:
        rest = text[suffix.end() :].strip()[:40]
        raise Ambiguous(
            f"`{word}` marks a critical in some tools, and counts successes in others. "
            f"Type `{group}{rest}` for the total, or `({group}{goal}){rest}` for successes."
        )


def _refuse_times_a_face(group: Dice, text: str, at: int) -> None:
    found = TIMES.match(text, at)
    if found and not (group.explode or group.special.fudge) and int(found[1]) in group.faces:
        dice = f"{group.number}d{group.sides}"
        raise Ambiguous(
            f"`{found[0]}` multiplies in some tools, and explodes on a {found[1]} in others. Type "
            f"`{group}*{found[1]}` to multiply, or `{dice}!` to explode on a {group.sides}."
        )


def read_keep(found: re.Match[str], among: int) -> int:
    """Return how many of the highest a match of `KEEP` keeps, or of the lowest if negative."""
    word, count = found["keep"].strip(), parse_digits(found["kept"] or "1")
    is_drop = word[0] == "d"
    if not 1 <= count <= among - is_drop:
        raise Malformed(f"Cannot {'drop' if is_drop else 'keep'} {count} of {among} dice.")
    kept = among - count if is_drop else count
    return -kept if word in ("kl", "dh") else kept


def refuse_strict(before: str, compare: str, number: int) -> None:
    """Refuse `<` and `>`: some tools read `>5` as 5 or more, and others as 6 or more."""
    if compare in ("<", ">"):
        next_one = number + (1 if compare == ">" else -1)
        raise Ambiguous(
            f"`{compare}{number}` means different things in different tools. "
            f"Type `{before}{compare}={number}` or `{before}{compare}={next_one}`."
        )


def _with(group: Dice, **changes: Any) -> Dice:
    return group._replace(special=group.special._replace(**changes))


def _face(group: Dice, digits: str) -> int:
    if (face := parse_digits(digits)) not in group.faces:
        raise Malformed(f"A d{group.sides} has no face {face}.")
    return face


def _counting(group: Dice, compare: str, digits: str) -> Dice:
    refuse_strict(str(group), compare, parse_digits(digits))
    return _with(group._replace(target=_face(group, digits)), under=compare == "<=")


def _rerolling(group: Dice, word: str, which: str, digits: str) -> Dice:
    if word == "r":
        raise Ambiguous(
            f"`r{which}{digits}` means different things in different tools. Type "
            f"`{group}ro{which}{digits}` to reroll once, "
            f"or `{group}rr{which}{digits}` to go on rerolling."
        )
    refuse_strict(f"{group}{word}", which, parse_digits(digits))
    face, once = _face(group, digits), word == "ro"
    low, high = 1 if which == "<=" else face, group.sides if which == ">=" else face
    if earlier := group.special.rerolls:
        if once != group.special.once or low > earlier.stop or high < earlier.start - 1:
            raise Malformed("Dice reroll one run of faces in one way, such as `ro<=2`.")
        low, high = min(low, earlier[0]), max(high, earlier[-1])
    return _with(group, rerolls=range(low, high + 1), once=once)


def standing_faces(group: Dice) -> int:
    """Count the faces on which a die can come to rest."""
    return group.sides - (0 if group.special.once else len(group.special.rerolls))


def _check_that_it_ends(group: Dice) -> None:
    if not standing_faces(group):
        raise Malformed(f"`{group}` would be rolled again for ever.")
    if group.explode and standing_faces(group) == 1:
        raise Malformed(f"`{group}` would explode for ever.")
