"""A unit, and what follows from its sheet."""

from collections.abc import Mapping
from typing import Literal, Self

from msgspec import Struct, field

from vaelora_tracker.engine import fight
from vaelora_tracker.engine.fight import Combatant, Id, Status
from vaelora_tracker.engine.records import replace

ACTIONS = 5
FATAL_STACKS = 5
SKILLS = ("fight", "shoot", "dexterity")

DISARMED = "disarmed"
INVOKED = "invoked"
PRONE = "prone"
UNCONSCIOUS = "unconscious"
WOUNDED = "wounded"

State = Literal["up", "dying", "stable", "dead"]


class Weapon(Struct, frozen=True, kw_only=True):
    name: str = ""
    damage: str = "1"
    type: str = ""
    hit: int | None = None
    """The whole bonus, in place of the skill."""
    shoots: bool = False
    size: int = 0
    cost: int = 0


class Unit(Combatant, frozen=True, kw_only=True):
    max_hp: int = 10
    hp: int = 10
    max_stamina: int = 0
    stamina: int = 0
    max_inspiration: int = 0
    inspiration: int = 0
    skills: Mapping[str, int] = field(default_factory=dict)
    damage: str = "1"
    size: int = 0
    cost: int = 0
    offhand: str = ""
    offsize: int = 0
    weapons: tuple[Weapon, ...] = ()
    stable: bool = False
    actions: int = ACTIONS
    moves: int = 0
    attacks: int = 0
    follow_up: Id | None = None
    """The target of the last attack, while the second weapon has yet to follow it."""
    led_with: Weapon | None = None
    """The weapon of that attack."""

    def skill(self, name: str) -> int:
        return self.skills.get(name, 0)

    @property
    def wounded(self) -> int:
        status = self.status(WOUNDED)
        return status.count if status else 0

    def with_stacks(self, stacks: int) -> Self:
        unit = self.without(WOUNDED)
        if stacks <= 0:
            return unit
        status = Status(name=WOUNDED, count=min(stacks, FATAL_STACKS))
        return replace(unit, statuses=(*unit.statuses, status))

    @property
    def state(self) -> State:
        if self.wounded >= FATAL_STACKS:
            return "dead"
        return "up" if self.hp > 0 else "stable" if self.stable else "dying"

    @property
    def helpless(self) -> bool:
        """Whether they have no actions and no defence."""
        return self.hp <= 0 or (
            bool(self.statuses) and (self.has(UNCONSCIOUS) or self.state == "dead")
        )

    @property
    def actions_left(self) -> int:
        return 0 if self.helpless else self.actions

    def usual_weapon(self, skill: str = "") -> Weapon:
        """Return the weapon of `damage=`, or without one the first named that suits the skill."""
        if self.weapons and self.damage == Weapon().damage:
            suited = (weapon for weapon in self.weapons if weapon.shoots == (skill == "shoot"))
            return next(suited, self.weapons[0]) if skill else self.weapons[0]
        return Weapon(damage=self.damage, size=self.size, cost=self.cost)

    @property
    def main_weapon(self) -> Weapon:
        """The weapon that the off hand would follow."""
        return self.led_with or self.usual_weapon()

    @property
    def second_weapon(self) -> Weapon | None:
        """The weapon of `offhand=`, or without one the smallest other that is named."""
        if self.offhand:
            return Weapon(damage=self.offhand, size=self.offsize)
        others = [weapon for weapon in self.weapons if weapon != self.main_weapon]
        return min(others, key=lambda weapon: (weapon.shoots, weapon.size), default=None)

    @property
    def dual_wields(self) -> bool:
        """Whether `offhand=` gives them a second weapon that is small enough."""
        return bool(self.offhand) and self.offsize < self.main_weapon.size

    @property
    def is_shooter(self) -> bool:
        return self.skill("shoot") > self.skill("fight")

    def rested(self) -> Self:
        """Return the unit with all its actions, as at the start of a turn."""
        return replace(self, actions=ACTIONS, moves=0, attacks=0, follow_up=None, led_with=None)


Fight = fight.Fight[Unit]
