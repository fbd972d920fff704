"""Brings the 2014 and 2024 wordings into one, and has the phrases that clauses share.

The result is in lower case, but for `SELF` (the monster), `TARGET` (whom it acts on) and `BEARER`
(a target named by what it suffers, as in "the swallowed creature").
"""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from vaelora_tracker.engine.text import fold

NUMBERS = {
    word: number
    for number, words in enumerate(
        ("a an one once another", "two twice", "three thrice", "four", "five", "six", "seven"), 1
    )
    for word in words.split()
} | {"eight": 8, "nine": 9, "ten": 10}

COUNT = rf"(?:{'|'.join(NUMBERS)}|[1-9])\b"
ABILITY = "(?:strength|dexterity|constitution|intelligence|wisdom|charisma)"
CONDITION = (
    "(?:blinded|charmed|dazed|deafened|frightened|grappled|incapacitated|invisible|paralyzed"
    "|petrified|poisoned|prone|restrained|stunned|unconscious)"
)
PLIGHT = "(?:swallowed|engulfed|cursed|diseased)"
"""What a stat block treats as a condition of its own."""
TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing"),
    *("poison", "psychic", "radiant", "slashing", "thunder"),
)
TYPE = f"(?:{'|'.join(TYPES)})"
DICE = r"[0-9]{1,3}(?:d[0-9]{1,3})?(?:[-+][0-9]{1,3}(?:d[0-9]{1,3})?){0,4}"
PART = rf"{DICE}(?: magical(?= {TYPE}))?(?: [a-z]+)? damage"
DAMAGE = rf"{PART}(?:,? (?:plus|and) (?:an extra )?{PART})*"
AND = "(?:,? and |,? or |, )"
WHO = r"(?:(?P<who>SELF|TARGET|BEARER|it|they) )?(?:also |then |magically |instantly )*"
"""The subject of a clause, which a list of verbs gives only once."""
SELF_CAN = r"(?:(?:SELF|it) )?(?:can )?(?:then |also |magically |immediately )*"

_MARKS = str.maketrans({"’": "'", "‘": "'", "−": "-", "–": "-", "“": '"', "”": '"'})
_REWORDINGS = [
    (re.compile(pattern), instead)
    for pattern, instead in (
        (r"(?<=[0-9]) ?([-+]) ?(?=[0-9])", r"\1"),
        (rf"(?:\b[0-9]{{1,4}} ?)?\( ?({DICE}) ?\)(?= )", r"\1"),
        (r"\b(?:repeats|must repeat) the sav", "can repeat the sav"),
        (r"\bsaving throw", "save"),
        (rf"\b(a|an|new) save of ({ABILITY})", r"\1 \2 save"),
        (r"\bhp\b(?! [0-9])", "hit points"),
        (r"\bcannot\b", "can't"),
        (r"\bmust make on\b", "must make"),
        (r"\bs?he\b", "it"),
        (r"\bhim\b|\bher(?=$|[,;]| (?:and|or|is|that|must)\b)", "it"),
        (r"\b(?:his|her)\b", "its"),
        (rf"\bdoesn't have the ({CONDITION}) condition", r"isn't \1"),
        (r"\bSELF and its \w+ magically become\b", "SELF magically becomes"),
        (r"\byour\b", "SELF's"),
        (r"\byou\b", "SELF"),
        (r"^(until the \w+ of (?:its|SELF's) next turn|for [0-9]+ \w+), (.*)", r"\2 \1"),
        (r"\bparalysed\b", "paralyzed"),
        (r" ?(?:--|—) ?", " — "),
        (
            rf"\b(?:has|have|gains?) the ({CONDITION}(?:{AND}{CONDITION})*) conditions?",
            r"is \1",
        ),
        (rf"\b(?:the|an?|each) (?:{CONDITION}|{PLIGHT}|affected) (?:target|creature)\b", "BEARER"),
        (r"\b(?:the|that|this) (?:target|creature)\b|(?:^|(?<=, ))an? target\b", "TARGET"),
    )
]
_NOT_THE_MONSTER = {"target", "creature", "attack", "weapon", "effect", "ground", "spell", "area"}
_OPENING = re.compile(
    r"(?:(?:if|when|whenever|while) )?the ([a-z'-]+?)(?:'s)? "
    r"(?:makes|has|can|is|uses|exhales|magically|casts|regains|moves|takes|deals|targets|innate"
    r"|weapon)\b"
)


def tidy(text: str) -> str:
    """Return the text as it is shown to the GM, without the full stops that end no sentence."""
    text = re.sub(r" ([.,])(?=[ ,]|$)", r"\1", text.translate(_MARKS))
    text = re.sub(r"\bhit\. point", "hit point", text)
    text = re.sub(r"(?<=[a-z]{2}\.)(?=[A-Z][a-z])", " ", text)
    text = re.sub(r"(?<=[0-9])D(?=[0-9])", "d", text)
    return re.sub(r"\bft\b\.?(?P<end> (?=[A-Z])|$)?", _feet, text).replace("..", ".")


def _feet(found: re.Match[str]) -> str:
    return "feet" if found["end"] is None else f"feet.{found['end']}"


def split(text: str) -> list[str]:
    return [one for one in re.split(r"(?<=[.!?]) (?=[A-Z(])| ?• ", tidy(text)) if one.strip(". ")]


def number(word: str) -> int:
    return NUMBERS.get(word) or int(word)


def parts(damage: str) -> list[str]:
    """Return each part of some damage as a sheet takes it: `1d8+3 slashing`."""
    found = (part.removesuffix(" damage").partition(" ") for part in re.findall(PART, damage))
    return [f"{dice} {damage_type(words)}".strip() for dice, _, words in found]


def damage_type(words: str) -> str:
    """Return the type that stands before the word "damage", as a sheet takes it, or nothing."""
    *qualities, name = words.lower().split() or [""]
    if re.fullmatch(
        "(?:non-?)?magic(?:al)?|additional|extra|more|less|total|bonus|weapon|of", name
    ):
        return ""
    # Books have slips of the pen, and a misspelt type would get past every resistance.
    if name and name not in TYPES and not re.fullmatch(CONDITION, name):
        begun = [one for one in TYPES if len(name) > 3 and one.startswith(name.removesuffix("e"))]
        name = next(iter(begun or get_close_matches(name, TYPES, 1, 0.85)), name)
    quality = re.match("magic|silver|adamantine", "".join(qualities))
    return f"{quality[0]} {name}" if quality else name


def summed(parts: Sequence[str]) -> str:
    """Join parts of damage. One that has no type is marked so, or it would take the next one's."""
    typed = max((at for at, part in enumerate(parts) if " " in part), default=0)
    return " + ".join(
        f"{part} untyped" if " " not in part and at < typed else part
        for at, part in enumerate(parts)
    )


class Phrasing:
    """The wording of one stat block, which knows what the monster is called in it."""

    def __init__(self, name: str, texts: Iterable[str] = ()) -> None:
        name = re.sub(r"\(.*|,.*", "", name.lower().translate(_MARKS)).strip()
        words = name.replace("/", " ").split()[:8]
        nouns = {" ".join(words[i:j]) for j in range(len(words) + 1) for i in range(j)}
        openings = (_OPENING.match(text.lower()) for text in texts)
        openers = sorted({found[1] for found in openings if found} - _NOT_THE_MONSTER)
        nouns = (nouns - _NOT_THE_MONSTER) | set(openers)
        longest_first = sorted(map(re.escape, nouns), key=len, reverse=True)
        # "The fire" is not the fire elemental, so only a word that is no type of damage will do.
        common = "|".join(noun for noun in longest_first if not re.fullmatch(TYPE, noun))
        proper = "|".join(map(re.escape, dict.fromkeys((name, *words[:1]))))
        self._common = re.compile(
            rf"(?:\b[Tt]he|\b[Tt]his|^An?(?= \w+ can have)) (?i:{common or 'monster'})\b(?!-)"
        )
        self._proper = re.compile(
            rf"\b(?=[A-Z])(?i:{proper or 'monster'})(?='s\b| (?:[a-z]+s|can|must|magically)\b)"
            r"(?! (?:attacks|is)\b.{0,3}$| attacks)"
        )
        self.name = next((noun for noun in openers if noun in words), name)
        """As its own entries call it: `dragon`."""

    def plain(self, sentence: str) -> str:
        text = self._proper.sub("\0", self._common.sub("\0", sentence))
        text = text.lower().replace("\0", "SELF").strip(". ")
        for pattern, instead in _REWORDINGS:
            text = pattern.sub(instead, text)
        return text

    def shown(self, plain: str) -> str:
        """Return a clause in the one wording, fit to be read by the GM."""
        text = re.sub("TARGET|BEARER", "the target", plain).replace("SELF", f"the {self.name}")
        text = re.sub(r"\b(?:ac|dc|hp)\b", lambda found: found[0].upper(), text)
        return text[:1].upper() + text[1:]


def entry_named(words: str, names: Iterable[str]) -> str | None:
    """Return the entry that prose means by `claws`, `its bite` or `the breath`."""

    def singular(text: str) -> str:
        return fold(text).replace("hooves", "hoof").removesuffix("s")

    wanted, names = singular(re.sub("^(?:its|his|her|their|the|an?) ", "", words)), list(names)
    exact = [name for name in names if singular(name) == wanted]
    near = [name for name in names if wanted in map(singular, name.split())]
    return exact[0] if exact else near[0] if len(near) == 1 else None
