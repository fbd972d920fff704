"""What the target of an attack may do about it: Parry, Roll with a Punch and Riposte (rule 7)."""

from collections.abc import Sequence

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import die
from vaelora_tracker.engine.fight import SCENE, Id, Status
from vaelora_tracker.engine.house_rules import HouseRule, defends_unasked
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option, Roll, Term
from vaelora_tracker.engine.table import Table
from vaelora_tracker.systems.vala import conditions, declaring, turn
from vaelora_tracker.systems.vala.attack_plan import Wound
from vaelora_tracker.systems.vala.damage_types import bare
from vaelora_tracker.systems.vala.declaring import Words
from vaelora_tracker.systems.vala.sheet import Attack, Fight, Fighter

REACTIONS = HouseRule(
    "reactions",
    ("typed", "players", "all"),
    "Parry and Roll with a Punch: only when typed, or also offered on a hit to players, or to all.",
)


def invite_riposte(fight: Fight, table: Table, actor: Id, target: Id) -> Fight:
    """Who missed is kept only to warn of a riposte that answers nothing."""
    if actor == SCENE:
        return fight
    who = fight[target]
    if who.side == "pc" and turn.can(fight, who, "reaction"):
        table.say(who, f" may answer: `{who.tag}: a {fight[actor].tag} riposte`", tone="note")
    if actor in who.missed_by:
        return fight
    return fight.put(replace(who, missed_by=(*who.missed_by, actor)))


def is_offered(fight: Fight, who: Fighter) -> bool:
    asked = REACTIONS.of(fight)
    is_asked = asked == "all" or (asked == "players" and who.side == "pc")
    return is_asked and turn.can(fight, who, "reaction")


def _offer_reaction(
    fight: Fight, table: Table, who: Fighter, weapon: Attack, wound: Wound, force: int
) -> str:
    options = [Option("take", lambda: "keep the reaction", public="keep the reaction")]
    if who.modifier("dex") > 0:
        less = f"{who.modifier('dex')} less"
        options.append(Option("parry", lambda: less, public=f"{less} damage"))
    if defends_unasked(fight, who):
        # Rolling with a punch leaves them reeling, so it is never plainly the best.
        return options[-1].word
    chance = odds.at_least(odds.distribution(die(6, who.level)), force)
    if chance and any(bare(p.type) == "bludgeoning" for p in wound.portions) and not weapon.spell:
        detail = f"{odds.percent(chance)} to halve it; reeling"
        options.append(Option("rollwith", lambda: detail, public="roll to halve it; reeling"))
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


def react(
    fight: Fight,
    table: Table,
    target: Id,
    weapon: Attack,
    words: Words,
    wound: Wound,
    rolls: Sequence[int],
) -> tuple[Fight, Wound, bool]:
    """The defender's reactions, and whether they rolled with the blow."""
    who, parry, rollwith = fight[target], words.parry, words.rollwith
    is_choosing = not (parry or rollwith or words.take or weapon.ranged) and is_offered(fight, who)
    if not (parry or rollwith or is_choosing):
        return fight, wound, False
    force = wound.force(rolls)
    if force and is_choosing:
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
