"""Recognises the sentences that hold nothing to run: how it moves, senses or looks."""

import re

from vaelora_tracker.importers.prose.wording import CONDITION, PLIGHT

_RULES = re.compile(
    rf"[0-9]d[0-9]|\bd[0-9]|\b(?:dc|ac|damage|hit points?|hits?|saves?|(?:dis)?advantage|attacks?"
    rf"|checks?|rolls?|bonus|penalty|(?:re)?actions?|immune|immunity|resistance|vulnerab\w+|dies?"
    rf"|destroyed|initiative|cover|surprised|casts?|spells?|turns?|rounds?|exhaustion|concentrat\w+"
    rf"|{CONDITION}|{PLIGHT})\b"
)
_ON_OTHERS = re.compile(
    r"^(?:an?|any|each|all|other) (?:\w+ )?(?:creature|enem|all[iy])|\b(?:anyone|creatures within"
    r"|speed (?:is|becomes|increases)|halved|slowed|falls|loses|must)\b"
)
_SUBJECTS = re.compile(
    r"\b(?:breath|climb|move|swim|burrow|jump|leap|fly|tunnel|terrain|squeez|space|weightless"
    r"|see\b|sight|vision|sense|hear|smell|light\b|illuminat|darkness|indistinguishable|motionless"
    r"|telepath|communicat|speak|understand|know|learn|recall|mimic|track|web|plane\b|asleep|sleep"
    r"|wear or carry|shape-shift|submerged|underwater|quarry|air, food|scent|regrow"
    r"|carrying capacity|tail spikes)"
)
_HARMLESS = re.compile(
    "|".join(
        (
            r",? without needing to make an ability check",
            r"^.*\(included in the attacks?\)",
            r"SELF deals double damage to objects and structures",
            r"SELF doesn't provoke (?:an )?opportunity attacks? when it (?:flies|moves|swims) .*",
            r"SELF can't use its blindsight while deafened",
            r"SELF is immune to (?:scrying and to )?any (?:spell or )?effect that would "
            r"(?:alter its form|sense its emotions).*",
            r"this trait otherwise works like the detect \w+ spell.*",
            r"^once on its turn, (?=SELF can use [0-9]+ feet of its movement)",
            r"if (?:SELF|it) dies, its body disintegrates .*",
            r"SELF can alter the radius as a bonus action",
            r"wisdom \(insight\) checks made to ascertain .*",
        )
    )
)
_QUALIFIERS = re.compile(
    r"\b(?:if|when|whenever|while|until|unless|can't|must|instead|only|each)\b"
)
_EFFECTS = re.compile(
    r"\b(?:speed|push\w*|pull\w*|teleports?|summons?|calls?|creates?|transforms?|polymorphs?"
    r"|engulfs?|swallows?|moves?|jumps?|flies|becomes?|gains?|regains?|minutes?|hours?)\b"
)


def has_rules(plain: str) -> bool:
    return bool(_RULES.search(plain))


def is_conditional(plain: str) -> bool:
    return bool(_QUALIFIERS.search(plain))


def is_scenery(plain: str) -> bool:
    """Return whether it is on such a subject and has none of the rules' words.

    Both tests are needed: prose in another language has none of the rules' words either.
    """
    rest, found = _HARMLESS.subn("", plain)
    is_idle = not _RULES.search(rest) and not _ON_OTHERS.search(rest)
    return is_idle and bool(found or _SUBJECTS.search(rest))


def is_description(plain: str) -> bool:
    """Return whether it only sets the scene for a roll: "SELF exhales fire in a cone"."""
    plain = re.sub(
        rf"\b{CONDITION} by (?:it|SELF)\b|(?<=one ){CONDITION}|(?<=^an )invisible|each other"
        "|provided that it has no creature grappled",
        "",
        plain,
    )
    return not (_RULES.search(plain) or _QUALIFIERS.search(plain) or _EFFECTS.search(plain))
