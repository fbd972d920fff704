"""How someone in a game file fights when the app decides."""

from collections.abc import Sequence

from vaelora_tracker.kit.game.figure import Fight, Figure
from vaelora_tracker.kit.usual import Aim, UsualPlay

_MOST_ACTIONS = 10


class _Usual(UsualPlay[Figure]):
    text = "Each attacks with every action, or once a turn where the game does not count them."

    def line(
        self, fight: Fight, who: Figure, foes: Sequence[Figure], aim: Aim[Figure], defends: bool
    ) -> str:
        return f"attack {aim(foes).tag}" if who.actions_left and who.actions < _MOST_ACTIONS else ""

    def with_health(self, who: Figure, left: int, full: int) -> str:
        name = who.rules.health
        return f"{name}={full - left if who.rules.game.track[name].up else left}/{full}"


USUAL = _Usual()
