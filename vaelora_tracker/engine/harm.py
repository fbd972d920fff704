"""The last moment before harm is taken, at which powers may lessen it, add to it or take it on."""

from collections.abc import Collection, Sequence

from vaelora_tracker.engine.fight import C, Fight, Id
from vaelora_tracker.engine.moments import Moment, announce, is_heard
from vaelora_tracker.engine.stakes import Blow, Reduction, Stake
from vaelora_tracker.engine.table import Table

Amounts = Sequence[tuple[int, str]]
"""The points of one blow, each with its type, which may be empty."""


def announce_with(fight: Fight[C], table: Table, moment: Moment, stake: Stake) -> Fight[C]:
    """Announce a moment whose listeners may change what is at stake."""
    chain = table.chain
    outer, chain.stake = chain.stake, stake
    try:
        return announce(fight, table, moment)
    finally:
        chain.stake = outer


def incoming(
    fight: Fight[C],
    table: Table,
    who: Id,
    amounts: Amounts,
    source: Id | None,
    words: Collection[str] = (),
) -> tuple[Fight[C], Id, Amounts]:
    """Return the fight, who takes the harm, and how much, once powers have had their say.

    A system calls this for harm of every kind, with all the types of one blow, before resistance.
    """
    chain = table.chain
    if (landing := chain.landing) and landing.target == who:
        chain.landing, amounts = None, _reduced(table, amounts, landing.reductions)
    if not is_heard(fight, table, "would be harmed"):
        return fight, who, amounts
    reached: list[Id] = []
    while who not in reached and (harm := sum([points for points, _ in amounts])) > 0:
        reached.append(who)
        blow = Blow(attacker=source, target=who, is_rolled=True)
        others = () if source is None or source == who else (source,)
        said = (*words, *[type for _, type in amounts if type])
        moment = Moment("would be harmed", who, others, said, harm, values={"harm": harm})
        fight = announce_with(fight, table, moment, Stake(blow=blow))
        for _, amount, type, _ in blow.additions:
            amounts = plus(amounts, amount.modifier, type)
        who, amounts = blow.target, _reduced(table, amounts, blow.reductions)
    return fight, who, amounts


def plus(amounts: Amounts, points: int, type: str) -> Amounts:
    """The amounts with more points of a type. Those without a type go to the first."""
    place = next((at for at, one in enumerate(amounts) if type in ("", one[1])), None)
    if place is None:
        return [*amounts, (points, type)]
    return [(n + points if at == place else n, kind) for at, (n, kind) in enumerate(amounts)]


def _reduced(table: Table, amounts: Amounts, reductions: Sequence[Reduction]) -> Amounts:
    for name, by in reductions:
        before = sum(points for points, _ in amounts)
        after = 0 if by == "all" else before // 2 if by == "half" else max(before - by, 0)
        if by == "half":
            amounts = [(points - points // 2, type) for points, type in amounts]
        amounts = _less(amounts, sum(points for points, _ in amounts) - after)
        table.say(f"{name}: harm {before} → {after}", tone="note")
    return amounts


def _less(amounts: Amounts, cut: int) -> Amounts:
    """The cut comes off each type in turn, until it is used up."""
    left = []
    for points, type in amounts:
        left.append((max(points - cut, 0), type))
        cut = max(cut - points, 0)
    return left
