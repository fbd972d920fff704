"""Finds the powers that wait for a moment, and fires them or offers them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from vaelora_tracker.engine import filters, places
from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id, Offer, Reaction
from vaelora_tracker.engine.house_rules import defends_unasked
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.order import is_nearby, standing
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.sight import is_seen
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, matches
from vaelora_tracker.language.action import read_action
from vaelora_tracker.language.roles import Nobody, find
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers import costs, preview, runner, sentences, steps, use_verb, values
from vaelora_tracker.powers.branches import Roles, Use
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.text import OF_THE_FIGHT, RESULTS, Power, State, Trigger, read_power

STOPS_PLAY = ("uses", "attacks", "is attacked")
"""An offer is a question at these moments. At any other it waits above the prompt."""
Texts = tuple[tuple[str, str], ...]


class _Waiting(NamedTuple):
    """One combatant's powers by the moments that they wait for."""

    names: Mapping[str, Sequence[str]]
    watched: frozenset[str]
    """The moments that may set one off though they are not its owner's."""


@lru_cache(maxsize=4096)
def _waiting_in(texts: Texts) -> _Waiting:
    names: dict[str, list[str]] = {}
    watched = set()
    for name, text in texts:
        if (power := read_power(text)).mode != "off":
            for when in {trigger.when for trigger in power.triggers}:
                names.setdefault(when, []).append(name)
            watched |= {trigger.when for trigger in power.triggers if not trigger.is_personal}
    return _Waiting(names, frozenset(watched))


@lru_cache(maxsize=256)
def _watchers(ids: tuple[Id, ...], texts: tuple[Texts, ...]) -> Mapping[str, Sequence[Id]]:
    """Returns for each moment those with a power that waits for anyone's but their own."""
    found: dict[str, list[Id]] = {}
    for who, own in zip(ids, texts, strict=True):
        for when in _waiting_in(own).watched if who != SCENE else ():
            found.setdefault(when, []).append(who)
    return found


_TEXTS = attrgetter("power_texts")


def named_for(fight: Fight[Any], moment: Moment) -> list[tuple[Id, str]]:
    """Returns each power that waits for such a moment, with its owner.

    Whoever the moment is about reacts first, then the scene, and then the others as added.
    """
    everyone, whose = fight.combatants, moment.who
    owners = _watchers(tuple(everyone), tuple(map(_TEXTS, everyone.values()))).get(moment.when, ())
    if fight.scene.powers:
        owners = (SCENE, *owners)
    if whose in everyone and whose != SCENE and everyone[whose].all_powers:
        owners = (whose, *[who for who in owners if who != whose])
    return [
        (owner, name)
        for owner in owners
        for name in _waiting_in(fight.holder(owner).power_texts).names.get(moment.when, ())
    ]


def fire(fight: Fight[C], table: Table, moment: Moment) -> Fight[C]:
    """Listens to a moment: runs the powers that it sets off, and makes the offers."""
    waiting = named_for(fight, moment)
    is_opening = moment.when == "round starts" and fight.round == 1
    for opens_fight in (True, False) if is_opening else (False,):
        for owner, name in waiting:
            if use := use_at(fight, table, moment, owner, name, opens_fight=opens_fight):
                fight = _set_off(fight, table, moment, use)
    return fight


def use_at(
    fight: Fight[Any],
    table: Table,
    moment: Moment,
    owner: Id,
    name: str,
    *,
    opens_fight: bool = False,
) -> Use | None:
    """Returns the use of this power that the moment would set off, or None if it stays silent."""
    if owner != SCENE and owner not in fight:
        return None
    who = fight.holder(owner)
    if (text := who.all_powers.get(name)) is None:
        return None
    power = read_power(text)
    for trigger in power.triggers:
        if trigger.when == moment.when and trigger.opens_fight == opens_fight:
            roles = _roles(fight, who, trigger, moment)
            if roles is not None:
                read = _values(table, moment, owner, power)
                use = Use(owner, name, power, roles, is_triggered=True, values=read)
                return use if _can_fire(fight, table, moment, use) else None
    return None


def _roles(fight: Fight[Any], who: Combatant, trigger: Trigger, moment: Moment) -> Roles | None:
    """Returns whom `target` and `ally` would mean; None if it waits for another moment."""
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


def _values(table: Table, moment: Moment, owner: Id, power: Power) -> dict[str, int]:
    """Returns what the power's values and branches read of the moment. An offer keeps these."""
    outline = outline_of(table.ruleset, power)
    if not (outline.reads or power.branches):
        return {}
    found = dict(moment.values)
    if moment.when in ("harmed", "healed", "bloodied", "falls", "downs"):
        found["harm"] = moment.amount
    if result := RESULTS.get(moment.when):
        found[result] = found.setdefault("margin", moment.amount)
    for name in outline.reads:
        word, _, type = name.partition(" ")
        if word == "taken":
            is_unharmed = moment.when == "is hit" and not found.get("harm")
            last = values.harm_so_far(table, Frame(owner, ""), word, type)
            found[name] = 0 if is_unharmed and moment.who == owner else last
    words = set(map(fold, moment.words))
    for branch in power.branches:
        if isinstance(branch, State) and branch.subject == "roll" and fold(branch.state) in words:
            found[f"roll {branch.state}"] = 1
    return found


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
    stake = chain.stake if moment.when == "fails" else None
    if stake and (stake.verdict or (use.owner, use.name) in stake.tried):
        return False
    if chain.is_running(use.owner, use.name) or not runner.is_available(ruleset, fight, use):
        return False
    if use.power.is_offer and not use.roles.get("target"):
        outline = outline_of(ruleset, use.power)
        if outline.needs_target:
            return True
    return steps.could_run(fight, table, use)


def is_offer(fight: Fight[Any], table: Table, use: Use) -> bool:
    """Whether someone must take it. So is a power that hangs on what only the GM can see."""
    if use.power.is_offer or not use.power.minds_flanking:
        return use.power.is_offer
    if places.has_zones(fight):
        return False
    return not steps.could_run(fight, table, use, is_sure=True)


def is_taken_ahead(table: Table, use: Use) -> bool:
    """Whether `using=` names it. That takes it once for each time that it is named."""
    for word in table.chain.using:
        if matches(word, [use.name]):
            table.chain.using.remove(word)
            return True
    return False


def take(fight: Fight[C], table: Table, use: Use, words: str = "") -> Fight[C]:
    """Runs an offer that has been taken, and asks for its target if it has none.

    `words` followed its name in a late `use`. The first may only have picked the blow.
    """
    scope, typed = Scope(fight, table), read_action(f"use {words}").words
    if typed and use_verb.names_someone(scope, typed[0]):
        involved = {who for some in use.roles.values() for who in some}
        typed = typed[1:] if involved.issuperset(find(scope, typed[0])) else typed
    use = use_verb.with_typed_words(scope, use, typed)
    try:
        use = steps.with_target(fight, table, use._replace(is_chosen=True))
    except Nobody:
        return fight
    return runner.run(fight, table, use)


def _set_off(fight: Fight[C], table: Table, moment: Moment, use: Use) -> Fight[C]:
    if not is_offer(fight, table, use):
        return runner.run(fight, table, use)
    if _is_out_of_reach(fight, table, use):
        return fight
    if is_taken_ahead(table, use):
        return take(fight, table, use)
    if moment.when == "is missed" and outline_of(table.ruleset, use.power).has_verb("redirect"):
        return _offer_within_blow(fight, table, moment, use)
    if moment.when in STOPS_PLAY:
        if not use.power.is_offer and _is_alone(table, fight, use.owner):
            return fight
        return take(fight, table, use) if is_accepted(fight, table, moment, use) else fight
    targets = use.roles.get("target", ())
    if use.power.imported and moment.when == "turn ends":
        # A legendary action may follow a friend's turn, but is not meant for that friend.
        owner = fight.holder(use.owner)
        targets = tuple(who for who in targets if fight[who].in_party != owner.in_party)
    ally = next(iter(use.roles.get("ally", ())), None)
    offer = Offer(owner=use.owner, power=use.name, targets=targets, ally=ally, values=use.values)
    others = (old for old in fight.offers if (old.owner, old.power) != (use.owner, use.name))
    return replace(fight, offers=(*others, offer))


def _is_alone(table: Table, fight: Fight[Any], owner: Id) -> bool:
    """Whether they have no ally, so that it is idle to ask if one is beside their target."""
    return len(standing(table.ruleset, fight, party=fight.holder(owner).in_party)) < 2


def _is_out_of_reach(fight: Fight[Any], table: Table, use: Use) -> bool:
    """Whether it begins with a melee attack on someone whom its owner cannot get to."""
    steps_of = outline_of(table.ruleset, use.power).steps
    if not (steps_of and steps_of[0].verb.test == "attack" and places.has_zones(fight)):
        return False
    is_open = all(trigger.whose == "other" for trigger in use.power.triggers)
    refusal = None if is_open else preview.try_step(fight, table, use, steps_of[0]).refusal
    return isinstance(refusal, places.OutOfReach)


def _offer_within_blow(fight: Fight[C], table: Table, moment: Moment, use: Use) -> Fight[C]:
    """Offers a power that sends a blow on. It needs the blow, so it is called after the dice."""
    if use.owner != SCENE and defends_unasked(fight, fight[use.owner]):
        return take(fight, table, use)
    other = next(iter(moment.others), None)
    point = Reaction(
        owner=use.owner, name=use.name, when=moment.when, about=moment.who, other=other
    )
    called = table.is_called(point)
    return take(fight, table, use, called.words) if called else fight


def is_accepted(fight: Fight[Any], table: Table, moment: Moment, use: Use) -> bool:
    """Asks whether to take an offer that stops play."""
    ruleset, who = table.ruleset, fight.holder(use.owner)

    def choice() -> Choice:
        price = ", ".join(costs.in_words(ruleset, who, runner.due(ruleset, fight, use)))
        taken = Option(use.name, lambda: sentences.describe(ruleset, who, use.power), public=price)
        what = f"uses {next(iter(moment.words))}" if moment.when == "uses" else moment.when
        is_hidden = moment.when == "uses" and not is_seen(fight[moment.who])
        is_public = use.owner != SCENE and use.name not in who.secret_powers and not is_hidden
        return Choice(
            text=f"{fight[moment.who].name} {what}. {who.name}: use {use.name}?",
            options=(taken, Option("pass", lambda: "keep it")),
            default="pass",
            fills="nothing",
            who=who if is_public else None,
            public=f"Use {use.name}?",
            is_offer=True,
        )

    if accepts := table.chain.accepts:
        return accepts(fight, use.owner, use.name)
    if table.ask_or("pass", choice) == "pass":
        return False
    table.chain.taken.append(use.name)
    return True


def remember_refill(
    fight: Fight[C],
    table: Table,
    who: Combatant,
    counter_periods: Sequence[str],
    limit_periods: Sequence[str],
) -> Fight[C]:
    """Notes on their new offers what is about to come back, so that those are paid as of before."""
    left = {name: one.left for name, one in who.counters.items() if one.per in counter_periods}

    def noted(offer: Offer) -> Offer:
        text = who.all_powers.get(offer.power)
        if offer.owner != who.id or text is None or any(offer is o for o in table.chain.lapsing):
            return offer
        is_renewed = offer.is_renewed or read_power(text).per in limit_periods
        return replace(offer, counters={**left, **offer.counters}, is_renewed=is_renewed)

    return replace(fight, offers=tuple(map(noted, fight.offers)))
