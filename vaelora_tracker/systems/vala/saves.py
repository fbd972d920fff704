"""The saves that the rules call for by themselves: against death, and to keep concentrating."""

from vaelora_tracker.dice import odds
from vaelora_tracker.engine import statuses, trials
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import NONE, Modifiers
from vaelora_tracker.systems.vala import conditions, d20, effects, health
from vaelora_tracker.systems.vala.sheet import Fight

DEATH_SAVE_DC = 10
LEAST_CONCENTRATION_DC = 10
_DEATH = ("save", "death")


def death_save(
    fight: Fight, table: Table, target: Id, ruling: Modifiers = NONE, *, is_asked_for: bool = False
) -> Fight:
    natural = 0

    def once(fight: Fight) -> tuple[Fight, Decision]:
        nonlocal natural
        who = fight[target]
        bonus = conditions.on_roll(fight, who, "save", _DEATH).joined(ruling)
        is_doomed = bool(effects.failing(fight, who, "save", _DEATH))

        def chances() -> str:
            wins = 0 if is_doomed else sum(d20.reaching(bonus, DEATH_SAVE_DC).values())
            made = counted(who.successes, "success", "successes")
            return f"{odds.percent(wins)} to succeed; {made}, {who.failures} failed so far"

        rolled = table.roll(
            Roll(
                who=who,
                kind="death save",
                says=(who, " makes a death save"),
                expr=d20.expr_of(bonus),
                terms=bonus.terms,
                extra=bonus.dice,
                notes=d20.edge_notes(bonus) if table.is_read else (),
                odds=chances,
            )
        )
        natural, won = rolled.natural, d20.reaches(rolled, DEATH_SAVE_DC) and not is_doomed
        table.judge(target, "death save", won)
        fight = modifiers.use_up(fight, table, target, ("save", "dice"), _DEATH)
        return fight, d20.decision(won, rolled.value, DEATH_SAVE_DC)

    fight, decision = trials.decide(fight, table, target, once, _DEATH, is_asked_for=is_asked_for)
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
    """Only for a power's concentration. One that the GM gave by hand is a label."""
    who = fight[moment.who]
    held = next((status for status in who.statuses if status.holds), None)
    if held is None or who.down:
        return fight
    was_secret, table.secret = table.secret, table.secret or held.secret
    trial = replace(d20.save(who, "con").against("concentration"), notes=("to keep concentrating",))
    dc = max(LEAST_CONCENTRATION_DC, moment.amount // 2)
    fight, is_kept = d20.attempt(fight, table, trial, dc, is_asked_for=False)
    if not is_kept:
        fight = statuses.end(fight, table, who.id, lambda status: bool(status.holds))
    table.secret = was_secret
    return fight
