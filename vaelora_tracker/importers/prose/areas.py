"""How many an entry is for. With no map, `go` and the simulator go by the size of its area."""

import re

from vaelora_tracker.importers.prose.wording import COUNT, number

_SOME = r"(?:[\w-]+ ){0,4}?(?:creature|target|humanoid|enem[yi]e?)s?\b"
_NAMED = re.compile(rf"\b(?:up to ({COUNT})|(one)(?! or more)) {_SOME}|({COUNT}) bolts")
_CROWD = re.compile(rf"\b(?:each|every|all|one or more) {_SOME}")
_FEET = re.compile(r"([0-9]{1,3}) ?-? ?(?:foot|feet)")
_CAUGHT = ((15, 2), (30, 3), (999, 4))
"""Up to so many feet, an area catches so many."""
_IN_A_LINE = 2


def targets(plain: str) -> int:
    """0 if the text does not tell."""
    named, crowd = _NAMED.search(plain), _CROWD.search(plain)
    if named and not (crowd and (named[2] or crowd.start() < named.start())):
        return number(named[1] or named[2] or named[3])
    if not crowd:
        return 0
    if re.search(r"\bline\b(?! of sight)", plain):
        return _IN_A_LINE
    # The size is with "each creature", or else in the sentence before: "a 30-foot cone".
    sizes = _FEET.findall(plain, crowd.end(), crowd.end() + 60) or _FEET.findall(plain) or ["0"]
    return next(caught for feet, caught in _CAUGHT if int(sizes[0]) <= feet)
