"""How someone in a game file fights when the app decides."""

from collections.abc import Sequence

from vaelora_tracker.kit.game.figure import Fight, Figure
from vaelora_tracker.kit.usual import Aim, UsualPlay, attack_on
from vaelora_tracker.language.action import Action

_MOST_ACTIONS = 10


class _Usual(UsualPlay[Figure]):
    text = "Each attacks with every action, or once a turn where the game does not count them."

    def action(
        self, fight: Fight, who: Figure, foes: Sequence[Figure], aim: Aim[Figure]
    ) -> Action | None:
        return attack_on(aim(foes)) if who.actions_left and who.actions < _MOST_ACTIONS else None

    def health_name(self, who: Figure) -> str:
        return who.rules.health

    def with_health(self, who: Figure, left: int, full: int) -> str:
        name = who.rules.health
        return f"{name}={full - left if who.rules.game.track[name].up else left}/{full}"


USUAL = _Usual()
