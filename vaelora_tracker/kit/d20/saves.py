"""The saves that the rules call for by themselves: against death, and to keep concentrating."""

from vaelora_tracker.dice import odds
from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.stakes import Decision, OpenRoll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.kit.check import Check, resolve
from vaelora_tracker.kit.d20 import conditions, effects, health, rolls
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import NONE, Modifiers

DEATH_SAVE_DC = 10
LEAST_CONCENTRATION_DC = 10
_DEATH = ("save", "death")


class _DeathSave(Check[Fighter]):
    die: OpenRoll

    def __init__(self, who: Id, ruling: Modifiers, *, is_asked_for: bool) -> None:
        super().__init__(who, _DEATH, is_asked_for=is_asked_for)
        self.ruling, self.is_doomed = ruling, False

    def roll(self, fight: Fight, table: Table) -> Fight:
        who = fight[self.tester]
        bonus = conditions.on_roll(fight, who, "save", _DEATH).joined(self.ruling)
        self.is_doomed = bool(effects.failing(fight, who, "save", _DEATH))

        def chances() -> str:
            wins = 0 if self.is_doomed else sum(rolls.reaching(bonus, DEATH_SAVE_DC).values())
            made = counted(who.successes, "success", "successes")
            return f"{odds.percent(wins)} to succeed; {made}, {who.failures} failed so far"

        request = Roll(
            who=who,
            kind="death save",
            says=(who, " makes a death save"),
            expr=rolls.expr_of(bonus),
            terms=bonus.terms,
            extra=bonus.dice,
            notes=rolls.edge_notes(bonus),
            odds=chances,
        )
        fight, self.die = self.throw(fight, table, request, _DEATH)
        return modifiers.use_up(fight, table, who.id, ("save", "dice"), _DEATH)

    def judge(self, fight: Fight) -> Decision:
        value, natural = self.die.value, self.die.rolled.natural
        is_met = natural == 20 or (natural != 1 and value >= DEATH_SAVE_DC)
        return rolls.decision(is_met and not self.is_doomed, value, DEATH_SAVE_DC)

    def tell(self, fight: Fight, table: Table, decision: Decision) -> Fight:
        table.judge(self.tester, "death save", decision.won)
        return fight


def death_save(
    fight: Fight, table: Table, target: Id, ruling: Modifiers = NONE, *, is_asked_for: bool = False
) -> Fight:
    save = _DeathSave(target, ruling, is_asked_for=is_asked_for)
    fight, decision = resolve(fight, table, save)
    natural = save.die.rolled.natural
    if fight[target].state != "dying":
        # A power that answered the failure has healed them, or finished them.
        return fight
    if not decision.won:
        return health.fail_death_saves(fight, table, target, 2 if natural == 1 else 1)
    if natural == 20:
        return health.heal(fight, table, target, 1)
    who = replace(fight[target], successes=fight[target].successes + 1)
    table.say(who, f" holds on: {who.successes} of {health.DECIDES}", tone="good")
    fight = fight.put(who)
    is_over = who.successes >= health.DECIDES
    return health.become(fight, table, target, "stable") if is_over else fight


def keep_concentrating(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Save after harm to keep a power up. A `concentrating` given by hand is only a label."""
    who = fight[moment.who]
    held = next((status for status in who.statuses if status.holds), None)
    if held is None or who.down:
        return fight
    was_secret, table.secret = table.secret, table.secret or held.secret
    trial = rolls.save(who, "con").against("concentration")
    trial = replace(trial, notes=("to keep concentrating",), cause="concentration")
    dc = max(LEAST_CONCENTRATION_DC, moment.amount // 2)
    fight, is_kept = rolls.attempt(fight, table, trial, dc, is_asked_for=False)
    if not is_kept:
        fight = statuses.end(fight, table, who.id, lambda status: bool(status.holds))
    table.secret = was_secret
    return fight
