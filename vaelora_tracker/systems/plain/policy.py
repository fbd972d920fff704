"""How someone fights in the plain system when the app decides."""

from collections.abc import Sequence

from vaelora_tracker.kit.usual import Aim, UsualPlay
from vaelora_tracker.systems.plain.sheet import Fight, Figure


class _Usual(UsualPlay[Figure]):
    text = "Each makes one attack a turn."

    def line(
        self, fight: Fight, who: Figure, foes: Sequence[Figure], aim: Aim[Figure], defends: bool
    ) -> str:
        return "" if who.acted else f"attack {aim(foes).tag}"


USUAL = _Usual()
