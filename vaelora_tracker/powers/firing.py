"""Triggers: the powers that wait for a moment either fire at it, or are offered."""

from typing import Any

from vaelora_tracker.engine import filters
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id, Offer
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.order import is_nearby
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import matches
from vaelora_tracker.language.roles import Nobody
from vaelora_tracker.powers import costs, limits, running, sentences, sequence
from vaelora_tracker.powers.branching import Roles
from vaelora_tracker.powers.index import waiting_for
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.powers.triggers import CHANGES_A_ROLL, OF_THE_FIGHT, Trigger
from vaelora_tracker.powers.use import Use, with_target


def fire(fight: Fight[C], table: Table, moment: Moment) -> Fight[C]:
    waiting = waiting_for(fight, table, moment.when, moment.who)
    if moment.when == "round starts" and fight.round == 1:
        for owner, name in waiting:
            fight = _consider(fight, table, moment, owner, name, opens_fight=True)
    for owner, name in waiting:
        fight = _consider(fight, table, moment, owner, name, opens_fight=False)
    return fight


def _consider(
    fight: Fight[C], table: Table, moment: Moment, owner: Id, name: str, *, opens_fight: bool
) -> Fight[C]:
    if owner != SCENE and owner not in fight:
        return fight
    who = fight.holder(owner)
    if (text := who.all_powers.get(name)) is None:
        return fight
    power = read_power(text)
    for trigger in power.triggers:
        if trigger.when == moment.when and trigger.opens_fight == opens_fight:
            roles = _roles(fight, who, trigger, moment)
            if roles is not None:
                use = Use(owner, name, power, roles, is_triggered=True)
                return (
                    _set_off(fight, table, moment, use)
                    if _can_fire(fight, table, moment, use)
                    else fight
                )
    return fight


def _roles(fight: Fight[Any], who: Combatant, trigger: Trigger, moment: Moment) -> Roles | None:
    """Whom `target` and `ally` would mean; None if the moment is not the one that it waits for."""
    if trigger.when in OF_THE_FIGHT:
        return {} if trigger.round in (0, fight.round) else None
    is_own = moment.who == who.id
    if (trigger.whose == "own" and not is_own) or not filters.passes(trigger.only, moment.words):
        return None
    others = tuple(one for one in moment.others if one != SCENE and one in fight)
    if trigger.whose == "own":
        return {"target": others}
    if moment.who == SCENE or moment.who not in fight or (is_own and trigger.whose != "anyone"):
        return None
    subject = fight[moment.who]
    if trigger.when.startswith("turn") and fight.active != subject.id:
        return None
    if trigger.whose in ("other", "anyone"):
        return {"target": (subject.id,)}
    if not is_nearby(who, subject) or (who.in_party == subject.in_party) != (
        trigger.whose == "ally"
    ):
        return None
    return (
        {"ally": (subject.id,), "target": others}
        if trigger.whose == "ally"
        else {"target": (subject.id,)}
    )


def _can_fire(fight: Fight[Any], table: Table, moment: Moment, use: Use) -> bool:
    ruleset, chain, who = table.ruleset, table.chain, fight.holder(use.owner)
    if use.owner != SCENE:
        is_own_fall = moment.when == "falls" and moment.who == use.owner
        if (who.out or ruleset.is_down(who)) and not is_own_fall:
            return False
        is_between_turns = moment.when == "turn ends" and moment.who != use.owner
        if is_between_turns and use.power.costs and ruleset.is_incapacitated(fight, who):
            return False
        if who.surprised and moment.when.startswith("turn") and moment.who == use.owner:
            return False
    failure = chain.failure if moment.when == "fails" else None
    if failure and (failure.change or (use.owner, use.name) in failure.tried):
        return False
    if chain.is_running(use.owner, use.name) or not is_available(ruleset, fight, use):
        return False
    would_ask = use.power.is_offer and not use.roles.get("target")
    return would_ask or sequence.could_run(ruleset, fight, use)


def is_available(ruleset: Ruleset[Any], fight: Fight[Any], use: Use) -> bool:
    """Ready, and affordable."""
    who = fight.holder(use.owner)
    if limits.why_unready(who, use.name, use.power):
        return False
    return not costs.lack(ruleset, fight, who, running.due(ruleset, fight, use))


def _set_off(fight: Fight[C], table: Table, moment: Moment, use: Use) -> Fight[C]:
    if moment.when == "fails" and table.chain.failure:
        table.chain.failure.tried.add((use.owner, use.name))
    if not use.power.is_offer:
        return running.run(fight, table, use)
    if _is_taken_ahead(table, use) or (
        moment.when in CHANGES_A_ROLL and _is_accepted(fight, table, moment, use)
    ):
        try:
            use = with_target(fight, table, use)
        except Nobody:
            return fight
        return running.run(fight, table, use)
    if moment.when in CHANGES_A_ROLL:
        return fight
    ally = next(iter(use.roles.get("ally", ())), None)
    targets = use.roles.get("target", ())
    if use.power.imported and moment.when == "turn ends":
        # A legendary action may follow a friend's turn, but is not meant for that friend.
        owner = fight.holder(use.owner)
        targets = tuple(who for who in targets if fight[who].in_party != owner.in_party)
    offer = Offer(owner=use.owner, power=use.name, targets=targets, ally=ally)
    others = (old for old in fight.offers if (old.owner, old.power) != (use.owner, use.name))
    return replace(fight, offers=(*others, offer))


def _is_taken_ahead(table: Table, use: Use) -> bool:
    for word in table.chain.using:
        if matches(word, [use.name]):
            table.chain.using.remove(word)
            return True
    return False


def _is_accepted(fight: Fight[Any], table: Table, moment: Moment, use: Use) -> bool:
    ruleset, who = table.ruleset, fight.holder(use.owner)

    def choice() -> Choice:
        price = ", ".join(costs.in_words(ruleset, who, running.due(ruleset, fight, use)))
        take = Option(use.name, lambda: sentences.describe(ruleset, who, use.power), public=price)
        return Choice(
            text=f"{fight[moment.who].name} {moment.when}. {who.name}: use {use.name}?",
            options=(take, Option("pass", lambda: "keep it")),
            default="pass",
            fills="nothing",
            who=None if use.owner == SCENE else who,
            public=f"Use {use.name}?",
            is_offer=True,
        )

    if accepts := table.chain.accepts:
        return accepts(fight, use.owner, use.name)
    if table.ask_or("pass", choice) == "pass":
        return False
    table.chain.taken.append(use.name)
    return True
