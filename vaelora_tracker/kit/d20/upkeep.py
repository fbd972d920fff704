"""What the rules do by themselves: as rounds and turns pass, and statuses come and go."""

from vaelora_tracker.dice.expr import die
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import mobs
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.moments import Listener, Moment, When
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll, Term, total
from vaelora_tracker.engine.table import Table
from vaelora_tracker.kit.d20 import conditions, effects, health, rolls, saves, turn
from vaelora_tracker.kit.d20.conditions import (
    CHARMED,
    FRIGHTENED,
    GRAPPLED,
    PRONE,
    UNCONSCIOUS,
    source_names,
)
from vaelora_tracker.kit.d20.game import D20Game, game_of
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.language.shared.harm import roll_amount

_LOSSES = {
    "action": "no action",
    "bonus": "no bonus action",
    "reaction": "no reaction",
    "both": "the action or the bonus action, not both",
    "multiattack": "one attack at most",
}


def _roll_initiative(fight: Fight, table: Table, moment: Moment) -> Fight:
    for who in [c for c in map(fight.__getitem__, moment.others) if c.init is c.init_roll is None]:
        if (shared := mobs.shared_initiative(table.ruleset, fight, who)) is not None:
            fight = fight.put(replace(who, init_roll=shared))
            continue
        terms = [rolls.ability_term(who, "dex")]
        if who.init_bonus:
            terms.append(Term("bonus", who.init_bonus))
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
    return replace(fight, clock=fight.clock + table.ruleset.round_seconds)


def _refresh(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Clear what the last turn left behind, and give this one its actions."""
    if fight[moment.who].state == "dead":
        return fight
    game = game_of(table)
    for one in [c.id for c in fight if c.is_provoked or (c.statuses and _may_lapse(table, c))]:
        # A status may just have run out, or a round's end have felled a grappler.
        fight = _settle_statuses(fight, table, one)
        who = fight[one].without(*game.this_turn_statuses)
        if who is not fight[one] or who.is_provoked:
            fight = fight.put(replace(who, is_provoked=False))
    return fight.put(turn.refreshed(fight[moment.who]))


def _open_turn(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Make the death save of someone who was dying already, and remind of what limits the turn."""
    who = moment.who
    if fight[who].state == "dying" and moment.before and moment.before[who].state == "dying":
        fight = saves.death_save(fight, table, who)
    if fight.active == who and fight[who].statuses and not fight[who].down:
        _remind(fight, table, fight[who])
    return fight


def _remind(fight: Fight, table: Table, who: Fighter) -> None:
    if unable := effects.incapacitating(fight, who):
        table.say(who, f" is {unable[0]}: no actions or reactions", tone="note")
        return
    reminders = {
        CHARMED: f"no harming {source_names(fight, who, CHARMED, 'the charmer')}",
        FRIGHTENED: f"no going closer to {source_names(fight, who, FRIGHTENED, 'what they fear')}",
        GRAPPLED: "speed 0; `escape` takes the action",
        PRONE: "crawl, or `stand`",
        **game_of(table).reminders(fight, who),
    }
    for name, status in {status.name: status for status in who.statuses}.items():
        if text := reminders.get(name) or _limits_of(status):
            table.say(who, f" is {name}: {text}", tone="note")


def _limits_of(status: Status) -> str:
    keys = status.effects
    lost = [_LOSSES[word] for word in keys.get("without", "").split(",") if word in _LOSSES]
    if lost and keys.get("speed") == "half":
        lost.insert(0, "half speed")
    if "escape" in keys:
        lost.append("`escape` takes the action")
    return "; ".join(lost)


def _end_turn(fight: Fight, table: Table, moment: Moment) -> Fight:
    who = fight[moment.who]
    if who.attacks_left or (who.offhand_left and who.second_weapon):
        return fight.put(replace(who, attacks_left=0, offhand_left=False))
    return fight


def _end_fight(fight: Fight, table: Table, moment: Moment) -> Fight:
    rested = [turn.refreshed(c.without(*game_of(table).passing_statuses)) for c in fight]
    return fight.put(
        *(c if c.init_roll is None else replace(c, init_roll=None, place=()) for c in rested)
    )


def _pay_action(fight: Fight, table: Table, moment: Moment) -> Fight:
    return turn.spend(fight, table, moment.who, "action")


def pay_reaction(fight: Fight, table: Table, moment: Moment) -> Fight:
    return turn.spend(fight, table, moment.who, "reaction")


def _gain_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    who, game = fight[moment.who], game_of(table)
    *others, status = who.statuses
    name = status.name
    if conditions.is_immune(who, name):
        if table.chain.frames or game.immunity_is_firm:
            table.say(who, f" is immune, and so is not {name}", tone="note")
            return fight.put(replace(who, statuses=tuple(others)))
        table.warn(f"{who.name} is immune to being {name}; `clear {who.tag} {name}` takes it off.")
    if name == "dead":
        return health.become(fight.put(replace(who.without(name), hp=0)), table, who.id, "dead")
    status = conditions.with_usual_keys(table, status)
    if name in game.this_turn_statuses:
        status = replace(status, during_turn_of=fight.active)
    elif status.source is not None:
        status = replace(status, had_source=True)
    elif name in (CHARMED, *game.sourced_statuses) and name not in game.passing_statuses:
        table.say(f"With `from=WHO`, {name} would apply its whole rule", tone="note")
    fight = fight.put(replace(who, statuses=(*others, status)))
    if "temp" in status.effects:
        points = roll_amount(table, parse_expr(status.effects["temp"]), "temporary HP")
        fight = health.give_temp(fight, table, who.id, points, name)
    if moment.earlier is None and name in effects.losing(fight, fight[who.id], "grip"):
        table.say(who, " drops what they hold", tone="note")
    return conditions.inflict(fight, table, who.id, PRONE) if name == UNCONSCIOUS else fight


def _lose_status(fight: Fight, table: Table, moment: Moment) -> Fight:
    who = fight[moment.who]
    if who.state in ("dead", "dying") and who.state in moment.words:
        return health.become(fight, table, who.id, "stable")
    if UNCONSCIOUS in moment.words and who.state in ("dying", "stable"):
        table.say(who, " stays unconscious at 0 HP; `heal` wakes them", tone="note")
    return _end_temp(fight, table, who.id)


def _end_temp(fight: Fight, table: Table, target: Id) -> Fight:
    """Take away the temporary hit points whose status has gone."""
    who = fight[target]
    if not who.temp_from or who.has(who.temp_from):
        return fight
    if who.temp:
        table.say(who, f" loses {who.temp} temporary HP", tone="note")
    return fight.put(replace(who, temp=0, temp_from=""))


def _may_lapse(table: Table, who: Fighter) -> bool:
    game = game_of(table)
    for status in who.statuses:
        if status.name in game.sourced_statuses or status.name in game.this_turn_statuses:
            return True
    return False


def _has_lapsed(fight: Fight, game: D20Game, status: Status) -> bool:
    if status.name in game.this_turn_statuses:
        return status.during_turn_of != fight.active
    if status.name not in game.sourced_statuses:
        return False
    if status.source is None or status.source not in fight:
        return status.had_source
    source = fight[status.source]
    is_unable = source.down or source.out or effects.incapacitating(fight, source)
    return status.name == GRAPPLED and bool(is_unable)


def _settle_statuses(fight: Fight, table: Table, target: Id) -> Fight:
    who, game = fight[target], game_of(table)
    lapsed = [status for status in who.statuses if _has_lapsed(fight, game, status)]
    if not lapsed:
        return fight
    after = replace(who, statuses=tuple(s for s in who.statuses if s not in lapsed))
    for name in dict.fromkeys(status.name for status in lapsed):
        if not after.has(name) and name not in game.passing_statuses:
            table.say(who, f": {name} ends", tone="note")
    return fight.put(after)


def settle(fight: Fight, table: Table) -> Fight:
    """Bring states and statuses into line with whatever a command has changed."""
    bearers = []
    for who in fight.combatants.values():
        if who.init is None and who.init_roll is None and fight.round and not who.out:
            # `set WHO init=` must not leave anyone without a turn.
            fight = _roll_initiative(fight, table, Moment("join", others=(who.id,)))
        is_marked = who.statuses or who.state in ("dying", "stable")
        if (who.state == "up") != (who.hp > 0) or (is_marked and not health.is_in_keeping(who)):
            fight = health.settle(fight, table, who.id)
        if who.temp_from:
            fight = _end_temp(fight, table, who.id)
        if who.statuses and _may_lapse(table, who):
            bearers.append(who.id)
    for one in bearers:
        fight = _settle_statuses(fight, table, one)
    return fight


LISTENERS: tuple[tuple[When, Listener], ...] = (
    ("join", _roll_initiative),
    ("after round", _move_clock),
    ("before turn", _refresh),
    ("turn opens", _open_turn),
    ("turn ends", _end_turn),
    ("fight ends", _end_fight),
    ("readies", _pay_action),
    ("is triggered", pay_reaction),
    ("gains status", _gain_status),
    ("loses status", _lose_status),
    ("takes harm", saves.keep_concentrating),
)
