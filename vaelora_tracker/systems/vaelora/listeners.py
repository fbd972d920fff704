"""What Vaelora does by itself, at each moment of a fight."""

from itertools import groupby

from vaelora_tracker.engine.moments import Listener, Moment, When
from vaelora_tracker.engine.order import order
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Part, Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vaelora import (
    actions,
    conditions,
    house_rules,
    pools,
    simple_attacks,
    simple_enemies,
)
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, characters


def _join(fight: Fight, table: Table, moment: Moment) -> Fight:
    ids, ruleset = moment.others, table.ruleset
    for who in [c for c in characters(fight) if c.id in ids]:
        if house_rules.INITIATIVE.of(fight) == "roll" and who.init is who.init_roll is None:
            dice = pools.outright("Initiative", int(who.initiative))
            says = (who, " rolls initiative")
            request = Roll(who=who, kind="initiative", says=says, expr=dice.expr, terms=dice.terms)
            fight = fight.put(replace(who, init_roll=table.roll(request).value))
    ranked = [c for c in order(ruleset, fight) if not c.out and not c.place]
    for _, group in groupby(
        ranked, lambda c: (ruleset.initiative(fight, c), ruleset.tiebreak(c)[:2])
    ):
        tied = list(group)
        if len(tied) > 1 and any(who.id in ids for who in tied):
            parts: list[Part] = [part for who in tied for part in (", then ", who)]
            table.say("Roll-off for a tie: ", *parts[1:], tone="note")
    return fight


def _refresh(fight: Fight, table: Table, moment: Moment) -> Fight:
    return actions.refresh(fight)


def _end_round(fight: Fight, table: Table, moment: Moment) -> Fight:
    fight = simple_enemies.round_ends(simple_enemies.settle(fight, table), table)
    fight = conditions.round_ends(fight, table)
    for is_party, side in ((False, "The foes have"), (True, "The party has")):
        members = [c for c in fight if c.in_party == is_party and c.out != "waiting"]
        lost = sum(1 for c in members if c.down or c.out)
        if members and lost == len(members):
            table.say(f"{side} been beaten; `end` ends the fight", tone="note")
        elif members and lost * 2 >= len(members):
            table.say(f"{side} lost half or more: check morale, or retreat", tone="note")
    return fight


def _end_phase(fight: Fight, table: Table, moment: Moment) -> Fight:
    fight = simple_enemies.settle(fight, table)
    return simple_attacks.resolve_rest(fight, table) if "simple" in moment.words else fight


def _end_turn(fight: Fight, table: Table, moment: Moment) -> Fight:
    if fight.active != moment.who:
        return fight
    return fight.put(*[replace(who, cleaves=False) for who in characters(fight) if who.cleaves])


def _end_fight(fight: Fight, table: Table, moment: Moment) -> Fight:
    for who in characters(fight):
        who = replace(who, heard=(), init_roll=None, kept_die=None)
        fight = fight.put(conditions.fight_ends(who))
    return actions.refresh(fight)


def _pay_to_ready(fight: Fight, table: Table, moment: Moment) -> Fight:
    return actions.spend(fight, table, moment.who, "minor")


def _gain_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    return conditions.given(fight, table, moment.who, moment.earlier)


def _lose_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    who = fight[moment.who]
    if isinstance(who, Character) and who.dead and "dead" in moment.words:
        return fight.put(replace(who, dead=False))
    return fight


ALL: tuple[tuple[When, Listener], ...] = (
    ("join", _join),
    ("round starts", _refresh),
    ("after round", _end_round),
    ("phase ends", _end_phase),
    ("turn ends", _end_turn),
    ("fight ends", _end_fight),
    ("readies", _pay_to_ready),
    ("gains status", _gain_status),
    ("loses status", _lose_status),
)
