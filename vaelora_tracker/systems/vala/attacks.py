"""Resolving an attack. Its rolls: attack, damage, Roll with a Punch, Disarm's contest, seismic."""

from collections.abc import Sequence
from random import Random
from typing import Any

from vaelora_tracker.commands.targets import choose_target
from vaelora_tracker.core.events import Tone
from vaelora_tracker.core.fight import Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Choice, Option, Roll, Term, Throw, total, write_terms
from vaelora_tracker.core.ruleset import HouseRule, defends_unasked
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import read_number
from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import die
from vaelora_tracker.systems.vala import conditions, d20, declaring, health, seismic, turn
from vaelora_tracker.systems.vala.blow import Blow, Portion, Wound
from vaelora_tracker.systems.vala.damage_types import bare
from vaelora_tracker.systems.vala.declaring import Words
from vaelora_tracker.systems.vala.sheet import Attack, Fight, Fighter

REACTIONS = HouseRule(
    "reactions",
    ("typed", "players", "all"),
    "Parry and Roll with a Punch: only when typed, or also offered on a hit to players, or to all.",
)


def attack(fight: Fight, table: Table, *, actor: Id, who: Id | None = None, **typed: Any) -> Fight:
    words = declaring.with_qualities(fight[actor], Words(**typed))
    target = choose_target(fight, table, actor, who)
    weapon = declaring.weapon_for(fight[actor], words)
    declaring.object_to(table, fight[actor], fight[target], weapon, words)
    fight = declaring.pay(fight, table, actor, target, words)
    blow = declaring.blow_for(fight, table.library, fight[actor], fight[target], weapon, words)
    outcome = _roll_to_hit(table, fight[actor], fight[target], weapon, words, blow)
    fight = declaring.commit(fight, table, actor, target, words)
    if outcome == "miss":
        return fight if weapon.ranged else _invite_riposte(fight, table, actor, target)
    wound = blow.wound.doubled() if outcome == "critical" else blow.wound
    is_open = _is_open(fight, fight[actor], fight[target], words, wound)
    rolls = [_roll_damage(table, fight[actor], weapon, words, p, is_open) for p in wound.portions]
    was_up = not fight[target].down
    if rolls:
        fight, wound, softened = _react(fight, table, target, weapon, words, wound, rolls)
        landed = wound.land(rolls, softened)
        working = " + ".join(
            health.working_text(part.rolled, portion.type, part.steps)
            for part, portion in zip(landed, wound.portions, strict=True)
        )
        amount, critical = sum(part.amount for part in landed), outcome == "critical"
        fight = health.lose(
            fight,
            table,
            target,
            amount,
            working,
            actor,
            critical=critical,
            nonlethal=words.nonlethal,
        )
    margin = 0
    if words.disarm and not fight[target].down:
        fight, margin = _disarm(fight, table, actor, target)
    if fight[actor].seismic and (why := _shakes(fight[target], was_up, wound, rolls, margin)):
        fight = seismic.strike(fight, table, who=target, by=actor, why=why)
    return fight


def _roll_to_hit(
    table: Table, who: Fighter, target: Fighter, weapon: Attack, words: Words, blow: Blow
) -> str:
    ac = total(blow.armour)
    notes = [*blow.slant.notes(), write_terms(blow.armour) + f" = {ac}" * (len(blow.armour) > 1)]
    if blow.sure_critical:
        notes.append(f"any hit is critical: target {blow.sure_critical}")
    if None in conditions.sources(who, "taunted"):
        notes.append("taunted, but by whom? `from=WHO` says")
    to_drop = 0 if target.down else target.hp + target.temp
    has_dice = bool(blow.wound.portions) and not declaring.lacks_dice(weapon, words)
    manner = [words.cost, "off hand" * words.offhand, "ranged" * weapon.ranged]
    manner_text = ", ".join(filter(None, (weapon.name, *manner)))
    rolled = table.roll(
        Roll(
            who=who,
            kind="attack",
            says=(who, " attacks ", target, manner_text and f" ({manner_text})"),
            expr=blow.expr,
            terms=blow.terms,
            notes=notes,
            odds=lambda: blow.odds_text(to_drop, has_dice=has_dice),
        )
    )
    outcome = blow.outcome(rolled.natural)
    if weapon.hit is None and rolled.is_total:
        # The total holds a bonus that the sheet lacks, so it does not tell what the die showed.
        outcome = "miss" if rolled.value < ac else "critical" if blow.sure_critical else "hit"
    elif rolled.natural in (1, 20):
        table.judge(who.id, "attack", outcome != "miss", target)
        table.say(f"Natural {rolled.natural}: {_VERDICTS[outcome].lower()}", tone=_tone(outcome))
        return outcome
    table.judge(who.id, "attack", outcome != "miss", target)
    table.say(f"{_VERDICTS[outcome]}: {rolled.value} against AC {ac}", tone=_tone(outcome))
    return outcome


_VERDICTS = {"miss": "Miss", "hit": "Hit", "critical": "Critical hit"}


def _tone(outcome: str) -> Tone:
    return "note" if outcome == "miss" else "plain"


def _invite_riposte(fight: Fight, table: Table, actor: Id, target: Id) -> Fight:
    who = fight[target]
    if who.side == "pc" and turn.can(who, "reaction"):
        table.say(who, f" may answer: `{who.tag}: a {fight[actor].tag} riposte`", tone="note")
    if actor in who.missed_by:
        return fight
    return fight.put(replace(who, missed_by=(*who.missed_by, actor)))


def _is_open(fight: Fight, who: Fighter, target: Fighter, words: Words, wound: Wound) -> bool:
    """Whether the damage dice can change anything: not if the least they show is the end."""
    if who.seismic or words.rollwith or _is_offered(fight, target):
        return True
    least = wound.land([p.expr.span[0] + p.expr.modifier for p in wound.portions])
    is_final = sum(part.amount for part in least) >= max(target.hp, 1) + target.temp
    return not is_final or (target.in_party and not words.nonlethal)


def _roll_damage(
    table: Table, who: Fighter, weapon: Attack, words: Words, part: Portion, is_open: bool
) -> int:
    says = (who, f": {part.type} damage" if part.type else ": damage")
    if declaring.lacks_dice(weapon, words):
        fist = max(part.expr.modifier, 0)

        def read(text: str) -> str:
            return str(read_number(text.lower().removeprefix("t"), "The damage"))

        def throw(random: Random) -> str:
            return str(fist)

        working = f"no `damage=` on the sheet; unarmed, it is {fist}"
        expects = "the whole damage"
        request = Throw(
            who=who,
            kind="damage",
            says=says,
            read=read,
            throw=throw,
            expects=expects,
            working=working,
        )
        return int(table.throw(request))
    if not part.expr.groups:
        return part.expr.modifier
    notes = []
    if words.power and (not weapon.damage or part.type == weapon.damage[0].type):
        notes.append(f"with Power Attack {who.modifier('str'):+}")
    matters = is_open and (not part.scale.immune or who.seismic or words.rollwith)
    return table.roll(
        Roll(who=who, kind="damage", says=says, expr=part.expr, notes=notes, matters=matters)
    ).value


def _is_offered(fight: Fight, who: Fighter) -> bool:
    asked = REACTIONS.of(fight)
    is_asked = asked == "all" or (asked == "players" and who.side == "pc")
    return is_asked and turn.can(who, "reaction")


def _offer_reaction(
    fight: Fight, table: Table, who: Fighter, weapon: Attack, wound: Wound, force: int
) -> str:
    if weapon.ranged or not _is_offered(fight, who):
        return "take"
    options = [Option("take", lambda: "keep the reaction")]
    if who.modifier("dex") > 0:
        options.append(Option("parry", lambda: f"{who.modifier('dex')} less"))
    if defends_unasked(fight, who):
        # Rolling with a punch leaves them reeling, so it is never plainly the best.
        return options[-1].word
    chance = odds.at_least(odds.distribution(die(6, who.level)), force)
    if chance and any(bare(p.type) == "bludgeoning" for p in wound.portions) and not weapon.spell:
        options.append(Option("rollwith", lambda: f"{odds.percent(chance)} to halve it; reeling"))
    text = f"{who.name} is hit for {force}: which reaction?"
    return table.ask(
        Choice(
            text=text,
            options=options,
            default="take",
            who=who,
            public="You are hit: which reaction?",
        )
    )


def _react(
    fight: Fight,
    table: Table,
    target: Id,
    weapon: Attack,
    words: Words,
    wound: Wound,
    rolls: Sequence[int],
) -> tuple[Fight, Wound, bool]:
    """The defender's reactions, and whether they rolled with the blow."""
    who, force = fight[target], wound.force(rolls)
    parry, rollwith = words.parry, words.rollwith
    if force and not (parry or rollwith or words.take):
        choice = _offer_reaction(fight, table, who, weapon, wound, force)
        parry, rollwith = choice == "parry", choice == "rollwith"
        wound = declaring.defended(wound, who, parry=parry, rollwith=rollwith)
    if parry and force:
        table.say(who, " parries")
        fight = turn.spend(fight, table, target, "reaction")
    if not rollwith:
        return fight, wound, False
    fight = turn.spend(fight, table, target, "reaction")
    expr = die(6, who.level)
    rolled = table.roll(
        Roll(
            who=who,
            kind="roll with a punch",
            says=(who, f" rolls with the punch, against {force}"),
            expr=expr,
            terms=(Term("level", who.level),),
            odds=lambda: f"{odds.percent(odds.at_least(odds.distribution(expr), force))} to resist",
            matters=who.level + 1 < force <= who.level + 6,
        )
    )
    table.say(who, " is reeling: disadvantage on attacks in their next turn", tone="note")
    reeling = Status(name=conditions.REELING, until="end")
    waiting = tuple(s for s in fight[target].statuses if s.name != reeling.name or s.begun)
    fight = fight.put(replace(fight[target], statuses=(*waiting, replace(reeling, owner=target))))
    return fight, wound, rolled.value >= force


def _disarm(fight: Fight, table: Table, actor: Id, target: Id) -> tuple[Fight, int]:
    def best(who: Fighter) -> d20.Trial:
        return d20.check(fight, who, max(("str", "dex"), key=who.modifier))

    fight, margin = d20.contest(fight, table, best(fight[actor]), best(fight[target]))
    if margin > 0:
        table.say(fight[target], " is disarmed: it lands at their feet", tone="good")
        fight = conditions.adopt(fight, table, target, Status(name=conditions.DISARMED))
    return fight, margin


def _shakes(target: Fighter, was_up: bool, wound: Wound, rolls: Sequence[int], margin: int) -> str:
    """Why a hit is seismic, if it is."""
    diced = [(p.expr, n) for p, n in zip(wound.portions, rolls, strict=True) if p.expr.groups]
    if diced and all(rolled >= expr.span[1] + expr.modifier for expr, rolled in diced):
        return "maximum damage"
    if margin >= seismic.MARGIN:
        return f"a contest lost by {margin}"
    return "falling alive" if was_up and target.state in ("dying", "stable") else ""
