"""Announces what harm has led to: who is harmed, bloodied or fallen, and by whom.

The rules only log harm. The rest is found by comparing the fight with how it last stood, so that no
way of going down can be missed.
"""

from collections.abc import Sequence

from vaelora_tracker.engine.chain import Hurt
from vaelora_tracker.engine.fight import C, Fight, Id
from vaelora_tracker.engine.moments import Moment, When, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table

_FOLLOWING = frozenset[When](
    (
        *("hits", "misses", "is hit", "is missed", "changed"),
        *("harmed", "healed", "bloodied", "falls", "downs"),
    )
)


def is_followed(fight: Fight[C], table: Table) -> bool:
    """Whether anything may listen for what a blow or a change leads to."""
    heard = table.audience.of(fight)
    return not (_FOLLOWING.isdisjoint(heard) and _FOLLOWING.isdisjoint(table.ruleset.listeners))


def follow_up(
    fight: Fight[C], table: Table, *, blames: bool = False, blow: Sequence[Moment] = ()
) -> Fight[C]:
    """Announces what has followed since the listeners last heard, victim by victim.

    `blow` is told before its target's harm, and ends with their moment. `blames` makes the harm's
    source the other party. Typed damage has a source for the summary, but nobody whom a trigger
    could answer.
    """
    chain = table.chain
    if fight is chain.seen and not (chain.hurts or blow):
        return fight
    hurts, chain.hurts = chain.hurts, []
    seen, chain.seen = chain.seen or fight, fight
    if not (hurts or is_followed(fight, table)):
        return fight
    harms = _by_victim(hurts, blames)
    told: dict[Id, list[Moment]] = {
        who: _moments(table, seen[who], fight[who], harms.get(who))
        for who in dict.fromkeys((*harms, *fight.changed_since(seen)))
        if who in fight and who in seen
    }
    if blow:
        struck = blow[-1].who
        if harm := harms.get(struck):
            blow = [replace(one, values={**one.values, "harm": harm.amount}) for one in blow]
        told = {struck: [*blow, *told.pop(struck, ())], **told}
    fight = announce(fight, table, Moment("changed", before=seen))
    for who, moments in told.items():
        if harm := harms.get(who):
            taking = Moment("takes harm", who, harm.others, harm.words, harm.amount)
            before, fight = fight, announce(fight, table, taking)
            if fight is not before:
                fight = announce(fight, table, Moment("changed", before=before))
        for moment in moments:
            fight = announce(fight, table, moment)
    return fight


def _by_victim(hurts: Sequence[Hurt], blames: bool) -> dict[Id, Moment]:
    """Sums each victim's harm. One blow of several types of damage is one harm."""
    harms: dict[Id, Moment] = {}
    for who, amount, source, types, *_ in hurts:
        if earlier := harms.get(who):
            earlier.words, earlier.amount = (*earlier.words, *types), earlier.amount + amount
        else:
            others = (source,) if blames and source is not None and source != who else ()
            harms[who] = Moment("harmed", who, others, types, amount)
    return harms


def _moments(table: Table, was: C, now: C, harm: Moment | None) -> list[Moment]:
    ruleset = table.ruleset
    found = [harm] if harm else []
    others, words, amount = (harm.others, harm.words, harm.amount) if harm else ((), (), 0)
    left, had = ruleset.health(now)[0], ruleset.health(was)[0]
    if left > had:
        found.append(Moment("healed", now.id, amount=left - had))
    elif left < had and ruleset.is_bloodied(now) and not ruleset.is_bloodied(was):
        found.append(Moment("bloodied", now.id, others, words, amount))
    if ruleset.is_down(now) and not ruleset.is_down(was):
        found.append(Moment("falls", now.id, others, words, amount))
        found += [Moment("downs", other, (now.id,), words, amount) for other in others]
    return found
