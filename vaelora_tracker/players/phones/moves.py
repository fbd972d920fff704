"""What a player may propose on their turn, and the line that the GM would type for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from vaelora_tracker.core.fight import Combatant, Fight, Id
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.players.phones.messages import Button


@dataclass(frozen=True)
class Move:
    button: Button
    command: str


ATTACK = Move(Button(label="Attack", aimed=True), "attack")
END_TURN = Move(Button(label="End turn"), "next")


class Proposal(NamedTuple):
    who: Id
    move: Move
    target: Id | None

    def line(self, fight: Fight[Any]) -> str:
        if self.move == END_TURN:
            return self.move.command
        target = "" if self.target is None else f" {fight[self.target].tag}"
        return f"{fight[self.who].tag}: {self.move.command}{target}"

    def words(self, names: Mapping[Id, str]) -> str:
        label = self.move.button.label
        return label if self.target is None else f"{label} → {names[self.target]}"


def targets_of(ruleset: Ruleset[Any], seen: Fight[Any]) -> tuple[Id, ...]:
    return tuple(who.id for who in seen if not who.in_party and not ruleset.is_down(who))


def moves_of(ruleset: Ruleset[Any], seen: Fight[Any], who: Combatant) -> tuple[Move, ...]:
    can_attack = not ruleset.is_down(who) and targets_of(ruleset, seen)
    return (ATTACK, END_TURN) if can_attack else (END_TURN,)
