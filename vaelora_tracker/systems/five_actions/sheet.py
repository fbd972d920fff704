"""A unit, the keys of its sheet, and what follows from them."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from msgspec import field

from vaelora_tracker import limits
from vaelora_tracker.engine import fight
from vaelora_tracker.engine.fields import INIT, Field, Value
from vaelora_tracker.engine.fight import Combatant, Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.kit.sheet import Dice, Flag, Number, Ranks, Track, Weapons, fields_of
from vaelora_tracker.systems.five_actions.weapons import Weapon, read_weapon, write_weapon

ACTIONS = 5
FATAL_STACKS = 5
SKILLS = {
    "fight": "Attacks in melee, and parries",
    "shoot": "Attacks at range",
    "dexterity": "Dodges",
}

DISARMED = "disarmed"
INVOKED = "invoked"
PRONE = "prone"
UNCONSCIOUS = "unconscious"
WOUNDED = "wounded"

State = Literal["up", "dying", "stable", "dead"]


class Unit(Combatant, frozen=True, kw_only=True):
    max_hp: int = 10
    hp: Annotated[int, Track("Hit points", least=1, is_rolled=True, stays_full=True)] = 10
    max_stamina: int = 0
    stamina: Annotated[int, Track("Stamina", stays_full=True)] = 0
    max_inspiration: int = 0
    inspiration: Annotated[int, Track("Inspiration", stays_full=True)] = 0
    skills: Annotated[
        Mapping[str, int],
        Ranks("Any other skill, for `check`", -limits.NUMBER, key="skill", named=SKILLS),
    ] = field(default_factory=dict)
    damage: Annotated[str, Dice("The weapon's damage, 1 if not given")] = "1"
    size: Annotated[int, Number("The weapon's size")] = 0
    cost: Annotated[int, Number("Stamina for each attack")] = 0
    offhand: Annotated[str, Dice("The second weapon's damage")] = ""
    offsize: Annotated[int, Number("The second weapon's size")] = 0
    weapons: Annotated[
        tuple[Weapon, ...],
        Weapons(
            'A named weapon: attack.Bow="1d8+1 shoot size 2 cost 1"; `+3` first replaces the skill',
            lambda value: read_weapon(value.member, value.text),
            write_weapon,
            key="attack",
            row="each",
        ),
    ] = ()
    stable: Annotated[bool, Flag("At 0 hp, but no longer dying", fleeting=True)] = False
    actions: Annotated[
        int, Number("Actions or reactions left", fleeting=True, aliases=("reactions",))
    ] = ACTIONS
    moves: Annotated[int, Number("Moves made this turn", fleeting=True)] = 0
    attacks: Annotated[int, Number("Attacks made this turn", fleeting=True)] = 0
    follow_up: Id | None = None
    """The target of the last attack, while the second weapon has yet to follow it."""
    led_with: Weapon | None = None
    """The weapon of that attack, unless it was their usual one."""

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


def _write_stacks(who: Unit, value: Value) -> Unit:
    return who.with_stacks(read_number(value.text or "0", "wounded", 0, FATAL_STACKS))


FIELDS = (
    *fields_of(Unit),
    INIT,
    Field(
        "wounded",
        "Wounded stacks",
        _write_stacks,
        lambda who: str(who.wounded or ""),
        fleeting=True,
        now=lambda who, _: who.wounded,
    ),
)
