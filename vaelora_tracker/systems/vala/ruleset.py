"""Vala's side of the contract with the core."""

from collections.abc import Collection, Sequence

from vaelora_tracker.core.fight import Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.order import opponents, still_to_go
from vaelora_tracker.core.requests import Roll, Term, total
from vaelora_tracker.core.ruleset import Row, Ruleset
from vaelora_tracker.core.table import Table
from vaelora_tracker.dice.expr import Expr, die
from vaelora_tracker.systems.vala import (
    attacks,
    conditions,
    content,
    d20,
    damage_types,
    display,
    fields,
    health,
    plain_fighter,
    tactics,
    turn,
    upkeep,
)
from vaelora_tracker.systems.vala.sheet import Fight, Fighter

ROUND_SECONDS = 10


class Vala(Ruleset[Fighter]):
    name = "vala"
    title = "World of Vala"
    combatant_type = Fighter
    own_fields = fields.FIELDS
    own_rules = (attacks.REACTIONS,)
    own_kinds = content.KINDS
    stacks_statuses = True
    ready_lasts_until = "own turn"
    legend = "`ABR 30` the action, bonus action, reaction and feet, unspent"
    example = "add Ana pc hp=20 ac=15 dex=14 hit=+5 damage=1d8+3"
    tactic_text = plain_fighter.TEXT

    def blank(self, who: Id, name: str, keys: Collection[str], table: Table) -> Fighter:
        return Fighter(id=who, name=name, hp=0, max_hp=0)

    def edited(self, before: Fighter | None, after: Fighter, keys: Collection[str]) -> Fighter:
        return fields.completed(before, after, keys)

    def usual_roll(self, fight: Fight, number: int) -> Expr:
        return die(20, number)

    def initiative(self, fight: Fight, who: Fighter) -> int | None:
        return who.init_roll if who.init is None else who.init

    def tiebreak(self, who: Fighter) -> tuple[int, ...]:
        return (who.dexterity,)

    def is_down(self, who: Fighter) -> bool:
        return who.down

    def is_dying(self, who: Fighter) -> bool:
        return who.state == "dying"

    def takes_turn(self, fight: Fight, who: Fighter) -> bool:
        return who.state in ("up", "dying")

    def join(self, fight: Fight, table: Table, ids: Sequence[Id]) -> Fight:
        for who in [fight[one] for one in ids if self.initiative(fight, fight[one]) is None]:
            terms = [d20.ability_term(who, "dex")]
            terms += [Term("bonus", who.init_bonus)] * bool(who.init_bonus)
            request = Roll(
                who=who,
                kind="initiative",
                says=(who, " rolls initiative"),
                expr=die(20, total(terms)),
                terms=terms,
                by_app=who.state == "dead",
            )
            fight = fight.put(replace(who, init_roll=table.roll(request).value))
        return fight

    def enter_phase(self, fight: Fight, table: Table, phase: str) -> Fight:
        return replace(fight, clock=fight.clock + ROUND_SECONDS) if phase == "end" else fight

    def start_turn(self, fight: Fight, table: Table, who: Id) -> Fight:
        # A status may just have run out, or a round's end have felled a grappler.
        fight = upkeep.start_turn(upkeep.settle(fight, table), table, who)
        upkeep.remind(fight, table, fight[who])
        return fight

    def end_turn(self, fight: Fight, table: Table, who: Id) -> Fight:
        return upkeep.end_turn(fight, who)

    def skip_turn(self, fight: Fight, table: Table, who: Id) -> Fight:
        if fight[who].state == "dead":
            return fight
        return upkeep.end_turn(upkeep.start_turn(fight, table, who), who)

    def end_fight(self, fight: Fight, table: Table) -> Fight:
        rested = (turn.refreshed(c.without(*conditions.TACTICAL)) for c in fight)
        return fight.put(
            *(replace(c, init_roll=None, place=c.place * (c.init_roll is None)) for c in rested)
        )

    def settle(self, fight: Fight, table: Table) -> Fight:
        if fight.running:
            # `set WHO init=` must not leave anyone without a turn.
            unplaced = [c.id for c in fight if c.init is c.init_roll is None and not c.out]
            fight = self.join(fight, table, unplaced)
        return upkeep.settle(fight, table)

    def pay_for(self, fight: Fight, table: Table, who: Id, verb: str) -> Fight:
        if verb == "ready":
            tactics.bar_after_delay(fight, table, who, "Ready")
        return turn.spend(fight, table, who, "action" if verb == "ready" else "reaction")

    def damage(
        self, fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None
    ) -> Fight:
        return health.damage(fight, table, who, amount, type, source)

    def heal(self, fight: Fight, table: Table, who: Id, amount: int, type: str) -> Fight:
        return health.heal(fight, table, who, amount)

    def damage_types(self, table: Table) -> Sequence[str]:
        return damage_types.names(table.library)

    def damage_type(self, table: Table, word: str) -> str:
        return damage_types.read_type(word, table.library, table.warn)

    def status_given(self, fight: Fight, table: Table, who: Id, earlier: Status | None) -> Fight:
        return upkeep.given(fight, table, who, earlier)

    def clearable(self, who: Fighter) -> Sequence[str]:
        return (who.state,) if who.state in ("dead", "dying") else ()

    def status_cleared(self, fight: Fight, table: Table, who: Id, name: str) -> Fight:
        if name in self.clearable(fight[who]):
            return health.become(fight, table, who, "stable")
        if name == "unconscious" and fight[who].state in ("dying", "stable"):
            table.warn(f"At 0 HP, {fight[who].name} stays unconscious; `heal` wakes them.")
        return fight

    def row(self, fight: Fight, who: Fighter) -> Row:
        return display.row(fight, who)

    def glance(self, fight: Fight, who: Fighter) -> str:
        return display.glance(who)

    def sheet(self, fight: Fight, who: Fighter) -> Sequence[tuple[str, str]]:
        return display.sheet(who)

    def facts(self, fight: Fight, who: Fighter) -> dict[str, object]:
        return display.facts(who)

    def status_label(self, status: Status) -> str:
        label = super().status_label(status)
        return f"{label} ({status.count + 1}d10)" if status.name == "burning" else label

    def clock_text(self, fight: Fight) -> str:
        minutes, seconds = divmod((fight.round - 1) * ROUND_SECONDS, 60)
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
        if turn.barred(who, "action"):
            return f"{who.name} is {turn.barred(who, 'action')}: `n` ends the turn"
        if who.action or who.attacks_left:
            return (
                f"{who.name} is up: {attack}` attacks, `help tactics` has more, `n` ends the turn"
            )
        if who.offhand_left and conditions.holds_two_weapons(who):
            return f"{attack} offhand` strikes with the second weapon, `n` ends the turn"
        return f"`n` ends {who.name}'s turn"

    def tactic(self, fight: Fight) -> str:
        return plain_fighter.next_line(self, fight)
