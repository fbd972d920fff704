"""The side of the engine's contract that all d20 games share."""

from collections.abc import Collection, Mapping, Sequence

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.house_rules import HouseRule
from vaelora_tracker.engine.mobs import MOBS
from vaelora_tracker.engine.moments import Listener, When
from vaelora_tracker.engine.order import opponents, still_to_go
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import matches
from vaelora_tracker.kit.d20 import (
    damage_types,
    display,
    effects,
    health,
    movement,
    turn,
    upkeep,
    weapons,
)
from vaelora_tracker.kit.d20.game import D20Game
from vaelora_tracker.kit.d20.sheet import ABILITIES, Fight, Fighter


class D20Ruleset(D20Game):
    """A game names its sheet, its content and its own rules in a subclass."""

    own_rules: Sequence[HouseRule] = (MOBS,)
    own_listeners: Sequence[tuple[When, Listener]] = upkeep.LISTENERS
    stacks_statuses = True
    ready_lasts_until = "own turn"
    resources: Mapping[str, Resource] = turn.RESOURCES
    main_action = "action"
    status_keys = effects.STATUS_KEYS
    roll_words: Collection[str] = effects.ROLL_WORDS
    attack_qualities = damage_types.QUALITIES
    more_actions = "`help actions` has more"
    legend = "`ABR 30` the action, bonus action, reaction and feet, unspent"

    def edited(
        self, before: Fighter | None, after: Fighter, keys: Collection[str], table: Table
    ) -> Fighter:
        who = after
        if "state" in keys:
            who = replace(who, hp=0 if who.down else max(who.hp, 1))
        if "init" in keys and who.init is not None and who.init_roll is not None:
            # Mending this fight's roll must not fix their initiative for every fight to come.
            who = replace(who, init=None, init_roll=who.init)
        if "moved" in keys:
            who = replace(who, moved=who.movement_spent)
        if "temp" in keys:
            who = replace(who, temp_from="")
        return who

    def initiative(self, fight: Fight, who: Fighter) -> float | None:
        return who.init_roll if who.init is None else who.init

    def tiebreak(self, who: Fighter) -> tuple[int, ...]:
        return (who.dexterity,)

    def health(self, who: Fighter) -> tuple[int, int]:
        return who.hp, who.max_hp

    def is_down(self, who: Fighter) -> bool:
        return who.state != "up"

    def is_dead(self, who: Fighter) -> bool:
        return who.state == "dead"

    def is_dying(self, who: Fighter) -> bool:
        return who.state == "dying"

    def is_incapacitated(self, fight: Fight, who: Fighter) -> bool:
        return bool(effects.incapacitating(fight, who))

    def takes_turn(self, fight: Fight, who: Fighter) -> bool:
        return who.state in ("up", "dying")

    def settle(self, fight: Fight, table: Table) -> Fight:
        return upkeep.settle(fight, table)

    def take_step(self, fight: Fight, table: Table, who: Id) -> Fight:
        return movement.take_step(fight, table, who)

    def steps_left(self, fight: Fight, who: Fighter) -> int:
        feet = movement.step_cost(self, fight, who)
        return turn.feet_left(fight, who) // feet if feet and not who.surprised else 0

    def step_price(self, fight: Fight, who: Fighter) -> str:
        return f"{movement.step_cost(self, fight, who)} feet"

    def provoke(self, fight: Fight, table: Table, mover: Id, opponents: Sequence[Id]) -> Fight:
        return movement.provoke(fight, table, mover, opponents)

    def damage(
        self, fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None
    ) -> Fight:
        return health.damage(fight, table, who, amount, type, source)

    def heal(self, fight: Fight, table: Table, who: Id, amount: int, type: str) -> Fight:
        return health.heal(fight, table, who, amount)

    def damage_types(self, table: Table) -> Sequence[str]:
        return damage_types.type_names(table.library)

    def damage_type(self, table: Table, word: str) -> str:
        # The language has refused a slip already, unless it is in quotes.
        return damage_types.command_type_reader(table, refuses_slips=False)(word)

    def named_attacks(self, who: Fighter, words: Sequence[str] = ()) -> Mapping[str, str]:
        typed, attacks = {word.lower() for word in words}, who.all_attacks
        ranged = (
            True if "ranged" in typed else None if typed.isdisjoint(self.melee_words) else False
        )
        is_made_up = {"hit", "damage"} <= {word.partition("=")[0] for word in typed if "=" in word}
        usual = weapons.choose(attacks, ranged=ranged).name
        first = "" if "offhand" in typed or is_made_up else usual
        named = {
            name: weapons.quoted(name) for name in (first, *(a.name for a in attacks if a.name))
        }
        return {**named, "Off hand": "offhand"} if who.second_weapon else named

    def test_line(self, test: str, difficulty: int) -> str:
        if not matches(test, ABILITIES.values()):
            return f"check self {test} dc{difficulty}"
        return f"save self {test} dc{difficulty}"

    def clearable(self, who: Fighter) -> Sequence[str]:
        return (who.state,) if who.state in ("dead", "dying") else ()

    def row(self, fight: Fight, who: Fighter) -> Row:
        return display.row(self, fight, who)

    def glance(self, fight: Fight, who: Fighter) -> str:
        return display.glance(who)

    def sheet(self, fight: Fight, who: Fighter) -> Sequence[tuple[str, str]]:
        return display.sheet(self, fight, who)

    def facts(self, fight: Fight, who: Fighter) -> dict[str, object]:
        return display.facts(self, fight, who)

    def clock_text(self, fight: Fight) -> str:
        minutes, seconds = divmod((fight.round - 1) * self.round_seconds, 60)
        return f"{minutes}:{seconds:02}" if fight.running else ""

    def forecast(self, fight: Fight, whole_round: bool) -> str:
        coming = still_to_go(self, fight)
        return "; ".join(
            f"{who.name} dies on a failed death save"
            for who in (coming if whole_round else coming[:1])
            if who.state == "dying" and who.failures == health.DECIDES - 1
        )

    def hint(self, fight: Fight) -> str:
        if fight.active is None:
            return "`n` goes on"
        who, foes = fight[fight.active], opponents(self, fight, fight.active)
        if not foes:
            return "No opponent stands: `end` ends the fight"
        nearest = places.nearest_first(self, fight, who, foes)[0]
        attack = "`a" if places.usual_target(self, fight, who) else f"`a {nearest.tag}"
        if turn.barred(fight, who, "action"):
            return f"{who.name} is {turn.barred(fight, who, 'action')}: `n` ends the turn"
        if who.action or who.attacks_left:
            return f"{who.name} is up: {attack}` attacks, {self.more_actions}, `n` ends the turn"
        if self.has_offhand_attack(fight, who):
            return f"{attack} offhand` strikes with the second weapon, `n` ends the turn"
        return f"`n` ends {who.name}'s turn"

    def has_offhand_attack(self, fight: Fight, who: Fighter) -> bool:
        """Whether they can still strike with a second weapon this turn."""
        can_pay = not self.offhand_cost or turn.can(fight, who, self.offhand_cost)
        return who.offhand_left and who.second_weapon is not None and can_pay
