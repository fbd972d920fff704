"""What Vala does by itself, at each moment of a fight."""

from vaelora_tracker.dice.expr import die
from vaelora_tracker.engine import mobs
from vaelora_tracker.engine.house_rules import HouseRule
from vaelora_tracker.engine.moments import Listener, Moment, When
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll, Term, total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vala import conditions, d20, health, saves, tactics, turn, upkeep
from vaelora_tracker.systems.vala.sheet import Fight, Fighter

ROUND_SECONDS = 10
ONE_REACTION = HouseRule(
    "one_reaction",
    ("round", "turn"),
    "The reaction comes back as one's own turn starts, or as anyone's does.",
)


def roll_initiative(fight: Fight, table: Table, moment: Moment) -> Fight:
    for who in [c for c in map(fight.__getitem__, moment.others) if c.init is c.init_roll is None]:
        if (shared := mobs.shared_initiative(table.ruleset, fight, who)) is not None:
            fight = fight.put(replace(who, init_roll=shared))
            continue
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


def _move_clock(fight: Fight, table: Table, moment: Moment) -> Fight:
    return replace(fight, clock=fight.clock + ROUND_SECONDS)


def _has_reacted(who: Fighter) -> bool:
    return not who.reaction


def _refresh(fight: Fight, table: Table, moment: Moment) -> Fight:
    if fight[moment.who].state == "dead":
        return fight
    if ONE_REACTION.of(fight) == "turn" and fight.active == moment.who:
        fight = fight.put(*(replace(c, reaction=True) for c in fight.those(_has_reacted)))
    return upkeep.refresh(fight, table, moment.who)


def _suffer(fight: Fight, table: Table, moment: Moment) -> Fight:
    return upkeep.suffer(fight, table, moment.who) if fight[moment.who].statuses else fight


def _open_turn(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Only someone who was dying already makes a death save (rule 9)."""
    who = moment.who
    if fight[who].state == "dying" and moment.before and moment.before[who].state == "dying":
        fight = saves.death_save(fight, table, who)
    if fight.active == who and table.is_read:
        upkeep.remind(fight, table, fight[who])
    return fight


def _end_turn(fight: Fight, table: Table, moment: Moment) -> Fight:
    who = fight[moment.who]
    is_skipped = fight.active != who.id and who.state == "dead"
    return fight if is_skipped else upkeep.end_turn(fight, who)


def _end_fight(fight: Fight, table: Table, moment: Moment) -> Fight:
    rested = (turn.refreshed(c.without(*conditions.TACTICAL)) for c in fight)
    return fight.put(
        *(replace(c, init_roll=None, place=c.place * (c.init_roll is None)) for c in rested)
    )


def _pay_to_ready(fight: Fight, table: Table, moment: Moment) -> Fight:
    tactics.bar_after_delay(fight, table, moment.who, "Ready")
    return turn.spend(fight, table, moment.who, "action")


def _pay_reaction(fight: Fight, table: Table, moment: Moment) -> Fight:
    return turn.spend(fight, table, moment.who, "reaction")


def _gain_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    return upkeep.given(fight, table, moment.who, moment.earlier)


def _lose_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    who = fight[moment.who]
    if who.state in ("dead", "dying") and who.state in moment.words:
        return health.become(fight, table, who.id, "stable")
    if conditions.UNCONSCIOUS in moment.words and who.state in ("dying", "stable"):
        table.warn(f"At 0 HP, {who.name} stays unconscious; `heal` wakes them.")
    return fight


ALL: tuple[tuple[When, Listener], ...] = (
    ("join", roll_initiative),
    ("after round", _move_clock),
    ("before turn", _refresh),
    ("turn starts", _suffer),
    ("turn opens", _open_turn),
    ("turn ends", _end_turn),
    ("fight ends", _end_fight),
    ("readies", _pay_to_ready),
    ("delays", _pay_reaction),
    ("is triggered", _pay_reaction),
    ("gains status", _gain_status),
    ("loses status", _lose_status),
)
FOR_POWERS: tuple[tuple[When, Listener], ...] = (("takes harm", saves.keep_concentrating),)
