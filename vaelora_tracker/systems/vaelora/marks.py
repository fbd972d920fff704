"""The marks that a die of a pool may bear (rule 22)."""

from typing import NamedTuple

from vaelora_tracker.engine.text import pick, read_list
from vaelora_tracker.errors import Malformed

SUCCESS = (5, 6)


class Mark(NamedTuple):
    word: str
    faces: tuple[int, ...] = SUCCESS
    """Those that set it off."""
    needs_hit: bool = False
    """What it does, it does on a hit."""
    status: str = ""
    """What it then gives the target."""

    @property
    def name(self) -> str:
        return self.word.capitalize()

    def harm(self, face: int) -> int:
        """What it adds to a hit, when it was set off by this face."""
        return face if self == POWERFUL else int(self == BRUTAL and face > 0)


POWERFUL = Mark("powerful", needs_hit=True)
BRUTAL = Mark("brutal", needs_hit=True)
LUCKY = Mark("lucky", (1, 2, 3, 4))
RISKY = Mark("risky", (1,))
EXPLODING = Mark("exploding", (6,))
COOPERATIVE = Mark("cooperative")
PERSISTENT = Mark("persistent")
ANY_SIX = Mark("six", (6,))
"""No mark, but asked about like one: it stands for every die of the pool."""

_IDLE = ("effectful", "binding", "cascading", "dual-use", "straining", "charging", "corrupted")
MARKS = {
    mark.word: mark
    for mark in (
        *(POWERFUL, BRUTAL, LUCKY, RISKY, EXPLODING, COOPERATIVE, PERSISTENT),
        Mark("stunning", (6,), needs_hit=True, status="stunned"),
        Mark("sapping", needs_hit=True, status="sapped"),
        *map(Mark, (*_IDLE, "locked")),
    )
}


def read_marks(text: str) -> tuple[Mark, ...]:
    """The marks that the value of `mark=` names, each once."""
    words = [
        pick(word, MARKS, "mark", otherwise=" `help marked dice` lists them.")
        for word in read_list(text)
    ]
    if not words:
        raise Malformed("`mark=` needs a mark's name, as in `mark=powerful`.")
    return tuple(MARKS[word] for word in dict.fromkeys(words))
