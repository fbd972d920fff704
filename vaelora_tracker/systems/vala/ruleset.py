"""Vala's side of the contract with the core."""

from collections.abc import Collection, Mapping, Sequence

from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.library import Entry
from vaelora_tracker.engine.mobs import MOBS
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.order import opponents, still_to_go
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import matches
from vaelora_tracker.systems.vala import (
    conditions,
    content,
    damage_types,
    declaring,
    display,
    effects,
    fields,
    health,
    listeners,
    reactions,
    turn,
    upkeep,
    weapons,
)
from vaelora_tracker.systems.vala.sheet import ABILITIES, Fight, Fighter


class Vala(Ruleset[Fighter]):
    name = "vala"
    title = "World of Vala"
    combatant_type = Fighter
    own_fields = fields.FIELDS
    own_rules = (
        reactions.REACTIONS,
        listeners.ONE_REACTION,
        MOBS,
    )
    own_kinds: Mapping[str, type[Entry]] = content.KINDS
    stacks_statuses = True
    ready_lasts_until = "own turn"
    own_listeners = listeners.ALL
    power_listeners = listeners.FOR_POWERS
    resources = turn.RESOURCES
    main_action = "action"
    status_keys = effects.STATUS_KEYS
    roll_words = effects.ROLL_WORDS
    attack_qualities = damage_types.QUALITIES
    legend = "`ABR 30` the action, bonus action, reaction and feet, unspent"
    form_keys = ("hp", "ac", "hit", "damage", "dex", "init_bonus", "level", "mana")
    example = "add Ana pc hp=20 ac=15 dex=14 hit=+5 damage=1d8+3"

    def blank(self, who: Id, name: str, keys: Collection[str], table: Table) -> Fighter:
        return Fighter(id=who, name=name, hp=0, max_hp=0)

    def edited(
        self, before: Fighter | None, after: Fighter, keys: Collection[str], table: Table
    ) -> Fighter:
        return fields.completed(before, after, keys)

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
        unplaced = tuple([c.id for c in fight if c.init is c.init_roll is None and not c.out])
        if unplaced and fight.running:
            # `set WHO init=` must not leave anyone without a turn.
            joining = Moment("join", others=unplaced)
            fight = listeners.roll_initiative(fight, table, joining)
        return upkeep.settle(fight, table)

    def damage(
        self, fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None
    ) -> Fight:
        return health.damage(fight, table, who, amount, type, source)

    def heal(self, fight: Fight, table: Table, who: Id, amount: int, type: str) -> Fight:
        return health.heal(fight, table, who, amount)

    def damage_types(self, table: Table) -> Sequence[str]:
        return damage_types.names(table.library)

    def damage_type(self, table: Table, word: str) -> str:
        return damage_types.read_type(word, table.library, damage_types.warner(table))

    def named_attacks(self, who: Fighter, words: Sequence[str] = ()) -> Mapping[str, str]:
        typed = {word.lower() for word in words}
        is_melee = not typed.isdisjoint(("melee", *declaring.MELEE_WORDS))
        ranged = True if "ranged" in typed else False if is_melee else None
        is_made_up = {"hit", "damage"} <= {word.partition("=")[0] for word in typed if "=" in word}
        usual = "" if "offhand" in typed or is_made_up else weapons.choose(who, ranged=ranged).name
        names = (usual, *(attack.name for attack in who.attacks))
        # Always in quotes, or an attack called Lunge would read as the tactic.
        return {name: name and '"' + name.replace('"', '""') + '"' for name in names}

    def test_line(self, test: str, difficulty: int) -> str:
        if not matches(test, ABILITIES.values()):
            return f"check self {test} dc{difficulty}"
        return f"save self {test} dc{difficulty}"

    def clearable(self, who: Fighter) -> Sequence[str]:
        return (who.state,) if who.state in ("dead", "dying") else ()

    def row(self, fight: Fight, who: Fighter) -> Row:
        return display.row(fight, who)

    def glance(self, fight: Fight, who: Fighter) -> str:
        return display.glance(who)

    def sheet(self, fight: Fight, who: Fighter) -> Sequence[tuple[str, str]]:
        return display.sheet(fight, who)

    def facts(self, fight: Fight, who: Fighter) -> dict[str, object]:
        return display.facts(fight, who)

    def status_label(self, status: Status) -> str:
        label = super().status_label(status)
        return f"{label} ({status.count + 1}d10)" if status.name == conditions.BURNING else label

    def clock_text(self, fight: Fight) -> str:
        minutes, seconds = divmod((fight.round - 1) * listeners.ROUND_SECONDS, 60)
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
        attack = f"`a {foes[0].tag}"
        if turn.barred(fight, who, "action"):
            return f"{who.name} is {turn.barred(fight, who, 'action')}: `n` ends the turn"
        if who.action or who.attacks_left:
            return (
                f"{who.name} is up: {attack}` attacks, `help tactics` has more, `n` ends the turn"
            )
        if who.offhand_left and conditions.holds_two_weapons(fight, who):
            return f"{attack} offhand` strikes with the second weapon, `n` ends the turn"
        return f"`n` ends {who.name}'s turn"
