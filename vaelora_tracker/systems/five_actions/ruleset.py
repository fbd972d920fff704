"""The five-actions side of the contract with the core."""

from collections.abc import Collection, Mapping, Sequence

from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.order import opponents
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.systems.five_actions import (
    actions,
    display,
    listeners,
    rolls,
    wounds,
)
from vaelora_tracker.systems.five_actions.sheet import DISARMED, FIELDS, PRONE, WOUNDED, Fight, Unit


class FiveActions(Ruleset[Unit]):
    name = "five-actions"
    title = "Five actions"
    combatant_type = Unit
    own_fields = FIELDS
    own_rules = (rolls.DIE, wounds.FOES)
    open_rolls = ("dodge", "parry")
    own_listeners = listeners.ALL
    resources = actions.RESOURCES
    main_action = "action"
    roll_words = ("melee", "ranged", "parry", "dodge", "check", "save", "death")
    legend = "`●` actions left, which after the turn are reactions"
    form_keys = ("hp", "init", "fight", "shoot", "dexterity", "damage", "stamina", "inspiration")
    example = "add Wren pc init=7 hp=12 fight=2 dexterity=3 damage=1d6"

    def edited(self, before: Unit | None, after: Unit, keys: Collection[str], table: Table) -> Unit:
        return wounds.edited(before, after, keys)

    def usual_roll(self, fight: Fight, number: int) -> Expr:
        return die(rolls.sides(fight), number)

    def initiative(self, fight: Fight, who: Unit) -> float:
        return who.init or 0

    def health(self, who: Unit) -> tuple[int, int]:
        return who.hp, who.max_hp

    def is_down(self, who: Unit) -> bool:
        return who.helpless

    def is_dying(self, who: Unit) -> bool:
        return who.state == "dying"

    def takes_turn(self, fight: Fight, who: Unit) -> bool:
        return not who.helpless or who.state == "dying"

    def settle(self, fight: Fight, table: Table) -> Fight:
        return wounds.settle(fight, table)

    def damage(
        self, fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None
    ) -> Fight:
        return wounds.damage(fight, table, who, [(amount, type)], source)

    def heal(self, fight: Fight, table: Table, who: Id, amount: int, type: str) -> Fight:
        return wounds.heal(fight, table, who, amount)

    def take_step(self, fight: Fight, table: Table, who: Id) -> Fight:
        return actions.take_step(fight, table, who)

    def steps_left(self, fight: Fight, who: Unit) -> int:
        return actions.steps_left(who)

    def step_price(self, fight: Fight, who: Unit) -> str:
        return counted(who.moves + 1, "action") if fight.running else ""

    def named_attacks(self, who: Unit, words: Sequence[str] = ()) -> Mapping[str, str]:
        skill = next((word for word in map(str.lower, words) if word in ("shoot", "fight")), "")
        usual = "" if "unarmed" in words else who.usual_weapon(skill).name
        names = (usual, *(weapon.name for weapon in who.weapons))
        attacks = {name: f'"{name}"' for name in names}
        return {**attacks, "Off hand": "offhand"} if who.offhand else attacks

    def clearable(self, who: Unit) -> Sequence[str]:
        return () if who.state == "up" else (who.state,)

    def row(self, fight: Fight, who: Unit) -> Row:
        return display.row(fight, who)

    def glance(self, fight: Fight, who: Unit) -> str:
        return display.glance(who)

    def sheet(self, fight: Fight, who: Unit) -> Sequence[tuple[str, str]]:
        return display.sheet(fight, who)

    def facts(self, fight: Fight, who: Unit) -> dict[str, object]:
        return {"state": who.state, "actions": who.actions_left, "wounded": who.wounded}

    def status_label(self, status: Status) -> str:
        if status.name == WOUNDED:
            return f"{WOUNDED} ×{status.count}"
        return super().status_label(status)

    def clock_text(self, fight: Fight) -> str:
        return f"Day {fight.clock // wounds.DAY + 1}" if fight.clock else ""

    def hint(self, fight: Fight) -> str:
        if fight.active is None:
            return "`n` goes on"
        who, foes = fight[fight.active], opponents(self, fight, fight.active)
        if not foes:
            return "No opponent stands: `end` ends the fight"
        if who.helpless:
            return f"{who.name} cannot act: `n` goes on"
        keep = f"`n` keeps {counted(who.actions, 'reaction')}" if who.actions else "`n` goes on"
        if who.has(PRONE) and who.actions:
            return f"{who.name} is prone: `stand` costs 1 action, {keep}"
        if who.has(DISARMED) and who.actions:
            return f"{who.name} is disarmed: `pickup` costs 1 action, {keep}"
        if who.follow_up is not None and who.dual_wields:
            return f"`o` follows with {who.name}'s second weapon, {keep}"
        if who.actions > who.attacks:
            cost = counted(who.attacks + 1, "action")
            line = f"a {foes[0].tag} shoot" if who.is_shooter else f"a {foes[0].tag}"
            return f"{who.name} is up: `{line}` attacks {foes[0].name} for {cost}, {keep}"
        return f"{who.name} cannot afford another attack: {keep}"
