"""Finding who is meant: one combatant, or a list, a range or a plural."""

import re
from collections.abc import Callable
from itertools import groupby
from string import digits
from typing import Any

from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.fight import C, Combatant, Fight, Id
from vaelora_tracker.engine.roster import LISTS
from vaelora_tracker.engine.text import fold, listed, matches, suggest
from vaelora_tracker.errors import Ambiguous, Malformed, Unknown
from vaelora_tracker.language.tokens import items

_RANGE = re.compile(r"(\D+)([0-9]{1,7})\s*-\s*(\D*)([0-9]{1,7})")
_NUMBERED = re.compile(r"(.*?)([0-9]+)")
_SIDES = dict.fromkeys(("pcs", "players", "heroes"), "party") | {"everyone": "all", "npcs": "foes"}
_PLURAL_ENDINGS = (
    *(("", "s"), ("", "es"), ("y", "ies"), ("f", "ves"), ("fe", "ves")),
    *(("man", "men"), ("us", "i"), ("ouse", "ice"), ("oose", "eese"), ("child", "children")),
)


def find_one(fight: Fight[C], word: str) -> Id:
    """A tag, else a whole name, else the start of a name, else the start of any word in it."""
    found = [] if fold(word) in LISTS else _find(fight, word)
    if len(found) != 1:
        raise Ambiguous(f"`{word}` is a list; name one combatant here.")
    return found[0].id


def find_many(fight: Fight[C], raw: str, *, absent: bool = False) -> tuple[Id, ...]:
    """Names between commas. Lists, ranges and plurals take in those who are out if `absent`."""
    if tagged := [who.id for who in fight if who.tag == raw]:
        return (tagged[0],)
    found: list[Id] = []
    for word in items(raw):
        wanted = fold(word)
        if wanted in LISTS:
            some = [c for c in fight if wanted == "all" or c.in_party == (wanted == "party")]
        else:
            some = _find(fight, word)
        is_named = len(some) == 1 and wanted not in LISTS
        found += [c.id for c in some if absent or is_named or not c.out]
    if not found:
        raise Unknown(f"`{raw[:60]}` names nobody who is here.")
    return tuple(dict.fromkeys(found))


def _find(fight: Fight[C], word: str) -> list[C]:
    if word == ".":
        if last := [fight[who] for who in fight.targeted if who in fight]:
            return last
        raise Unknown("`.` is the last one targeted, and there is none. Name someone.")
    if span := _range(fight, word):
        return span
    found = _called(fight, word)
    if len(found) > 1:
        is_few_of_a_kind = len({who.base_name for who in found}) == 1 and len(found) < 7
        tags = ",".join(who.tag for who in found)
        every = f" `{tags}` is all of them." if is_few_of_a_kind else ""
        raise Ambiguous(f"`{word}` could be {listed([_tagged(c) for c in found], 'or')}.{every}")
    kinds = _kinds(fight, word)
    if found:
        others = [kind for kind in kinds if kind != found]
        if others and not is_exactly(fight, word):
            tags = ",".join(who.tag for who in others[0])
            raise Ambiguous(
                f"`{word}` could be {found[0].name} or every {others[0][0].base_name}. "
                f"Type `{found[0].tag}` or `{tags}`."
            )
        return found
    if len(kinds) > 1:
        names = [f"every {kind[0].base_name}" for kind in kinds]
        raise Ambiguous(f"`{word}` could be {listed(names, 'or')}.")
    if not kinds:
        near = suggest(word, (c.name for c in fight))
        if side := _SIDES.get(fold(word)):
            near = f" Did you mean {side}?"
        raise Unknown(f"Nobody is called `{word[:60]}`.{near}")
    return kinds[0]


def _tagged(who: Combatant) -> str:
    return f"{who.name} ({who.tag})"


def _called(fight: Fight[C], word: str) -> list[C]:
    wanted = fold(word)
    if tagged := [who for who in fight if who.tag == wanted]:
        return tagged
    found = matches(word, fight, lambda who: who.name)
    if number := _NUMBERED.fullmatch(wanted):
        # Once Bat 1 is gone, `bat1` is not the start of Bat 12.
        longer = re.compile(f".* {number[2]}[0-9]+")
        return [who for who in found if not (who.added_as and longer.fullmatch(who.name))]
    return found


def _range(fight: Fight[C], word: str) -> list[C]:
    """`b1-3` or `b1-b3`, unless that is how someone's name is spelled, as with R2-D2."""
    typed = plain_minus(word).casefold()
    found = _RANGE.fullmatch(typed)
    names = (plain_minus(who.name).casefold() for who in fight)
    if not found or any(typed in name or typed in name.replace(" ", "") for name in names):
        return []
    stem, low, other_stem, high = found.groups()
    if int(low) > int(high):
        raise Malformed(f"The range `{word}` runs backwards. Type `{stem}{high}-{low}`.")
    first = fight[find_one(fight, f"{stem}{low}")]
    last = fight[find_one(fight, f"{other_stem or stem}{high}")]
    labels: tuple[Callable[[C], str], ...] = (lambda who: who.tag, lambda who: fold(who.name))
    for label in labels:
        letters = label(first).removesuffix(low)
        if (label(first), label(last)) == (letters + low, letters + high):
            numbered = [(_NUMBERED.fullmatch(label(who)), who) for who in fight]
            kin = [(int(n[2]), who) for n, who in numbered if n and n[1] == letters]
            return [who for number, who in kin if int(low) <= number <= int(high)]
    raise Malformed(f"`{word}` is no range: {first.name} and {last.name} are not of one kind.")


def singulars_of(word: str) -> set[str]:
    """All that it could be the plural of, folded."""
    word = fold(word)
    return {word.removesuffix(many) + one for one, many in _PLURAL_ENDINGS if word.endswith(many)}


def _kinds(fight: Fight[C], word: str) -> list[list[C]]:
    """Each kind whose name, or else whose last word, has this plural."""
    if not (singulars := singulars_of(word)):
        return []
    kinds: dict[str, list[C]] = {}
    for who in fight:
        for name in {fold(who.base_name), fold(who.name).rstrip(digits)}:
            kinds.setdefault(name, []).append(who)
    return [kind for name, kind in kinds.items() if name in singulars] or [
        kind
        for name, kind in kinds.items()
        if name == fold(kind[0].base_name) and fold(kind[0].base_name.split()[-1]) in singulars
    ]


def quote_names(fight: Fight[C], text: str) -> str:
    """Put quotes round names that were typed with their spaces: `bat 2`, `bat 1-3`, `war dogs`."""
    if '"' in text or " " not in text:
        return text
    typed, some = text.lower(), list(fight)
    names = {who.name for who in some if " " in who.name and who.name.lower() in typed}
    kinds = {who.base_name for who in some if who.base_name.lower() in typed}
    spellings = [
        *(f"{re.escape(kind)} [0-9]+-[0-9]+" for kind in kinds),
        *map(re.escape, sorted(names, key=len, reverse=True)),
        *(f"{re.escape(kind)}e?s" for kind in kinds if " " in kind),
    ]
    if not spellings:
        return text
    any_name = rf"(?<![^\s,=])({'|'.join(spellings)})(?![^\s,])"
    return re.sub(any_name, r'"\1"', text, flags=re.IGNORECASE)


def leading_name(fight: Fight[C], text: str) -> str:
    """The longest whole name, or plural of one, that the text begins with, as it is typed there."""
    quoted = quote_names(fight, text)
    return quoted.split('"')[1] if quoted.startswith('"') and quoted != text else ""


def is_gone(fight: Fight[C], text: str) -> bool:
    """Whether the text begins as `bat 2` does, where there was a Bat 2 and is none now."""
    found = re.match(r"(\D+) ([0-9]{1,7})\b", text)
    if not found or is_exactly(fight, found[1] + found[2]):
        return False
    is_tag = any(who.tag == fold(found[1]) for who in fight)
    kinds = [] if is_tag else matches(found[1], fight.numbers)
    return any(int(found[2]) <= fight.numbers[kind] for kind in kinds)


def is_exactly(fight: Fight[Any], word: str) -> bool:
    wanted = fold(word)
    return any(wanted in (who.tag, fold(who.name)) for who in fight)


def with_commas(fight: Fight[Any], line: str) -> str:
    """The line with commas between neighbouring words that are each someone's tag or name."""
    verb, *words = line.split() or [""]
    runs = groupby(words, lambda word: is_exactly(fight, word))
    return " ".join((verb, *(("," if are_people else " ").join(run) for are_people, run in runs)))
