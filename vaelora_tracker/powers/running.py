"""Running a power: paying for it, naming it in the log, and then making its steps."""

import sys
from collections.abc import Sequence
from typing import Any

from vaelora_tracker import limits as sizes
from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import C, Fight, Status
from vaelora_tracker.engine.requests import Part
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sight import is_seen
from vaelora_tracker.engine.sources import Asked
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers import costs, limits, outline, sequence
from vaelora_tracker.powers.text import Cost
from vaelora_tracker.powers.use import Use

CONCENTRATING = "concentrating"

# Each link of a chain is some twenty calls deep, and the whole chain must reach its own limit.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 40 * sizes.CHAIN))


def run(fight: Fight[C], table: Table, use: Use) -> Fight[C]:
    chain, (owner, name, power, *_) = table.chain, use
    _check_chain(table, use)
    begun, is_secret = len(table.events), table.is_read and _is_lent_secretly(fight, use)
    is_unseen = is_secret or (table.is_read and not is_seen(fight.holder(owner)))
    fight = _pay(fight, table, use)
    if power.concentration:
        fight = _concentrate(fight, table, use)
    outer = chain.frame
    frame = Frame(owner, name, concentrates=power.concentration, words=outline.at_stake(power))
    frame.hurts_before = len(chain.all_hurts)
    chain.frames.append(frame)
    try:
        fight, decisions = sequence.make_steps(fight, table, use, frame)
    except Asked:
        table.secret |= is_secret  # The question is then kept from the players' phones.
        raise
    finally:
        chain.frames.pop()
    if is_unseen:
        table.keep_secret(begun)
    if outer and use.is_triggered:
        outer.set_off.append(range(begun, len(table.events)))
    elif outer and outer.owner == owner:
        outer.decisions |= decisions
    return fight


def _is_lent_secretly(fight: Fight[Any], use: Use) -> bool:
    who = fight.holder(use.owner)
    return use.name not in who.powers and any(
        s.secret and use.name in s.powers for s in who.statuses
    )


def _check_chain(table: Table, use: Use) -> None:
    chain = table.chain
    chain.fired = chain.fired + 1 if chain.frames else 1
    if len(chain.frames) >= sizes.CHAIN or chain.fired > sizes.POWERS_SET_OFF:
        names = list(dict.fromkeys([*(frame.name for frame in chain.frames), use.name]))
        limit = f"{sizes.CHAIN} deep" if chain.fired <= sizes.POWERS_SET_OFF else "of powers in all"
        raise sequence.TooLong(
            f"{', '.join(names[:4])}: this chain of powers is over the limit {limit}. "
            "Give one a limit such as `1/turn`, or make it `off`."
        )


def due(ruleset: Ruleset[Any], fight: Fight[Any], use: Use) -> list[Cost]:
    return costs.price(ruleset, fight.holder(use.owner), use.power, acts=not use.as_attack)


def _pay(fight: Fight[C], table: Table, use: Use) -> Fight[C]:
    owner, name, power, *_ = use
    if why := limits.why_unready(fight.holder(owner), name, power):
        table.warn(f"{name} is not ready: {why}.")
    is_step = table.chain.is_free(owner) and not use.is_triggered
    price = due(table.ruleset, fight, use._replace(as_attack=True) if is_step else use)
    # A trigger inside its owner's own step still takes its action.
    table.chain.frames.append(Frame(owner, name, is_free=False))
    after = limits.use_up(costs.pay(fight, table, owner, price), owner, name, power)
    table.chain.frames.pop()
    table.say(*(heading(table.ruleset, after, use, price) if table.is_read else ()), tone="power")
    return after


def heading(
    ruleset: Ruleset[Any], fight: Fight[Any], use: Use, price: Sequence[Cost]
) -> list[Part]:
    """Who uses what on whom, and what it cost. `fight` is as it stands once that is paid."""
    who = fight.holder(use.owner)
    parts = [limits.as_part(who), f"{':' if use.is_triggered else ' uses'} {use.name}"]
    targets = use.roles.get("target", ()) if outline.needs_target(ruleset, use.power) else ()
    for place, target in enumerate(targets[:8]):
        parts += [", " if place else " on ", fight[target]]
    parts += [f" and {len(targets) - 8} more"] * (len(targets) > 8)
    notes = costs.in_words(ruleset, who, price)
    left = limits.left(who, use.name, use.power)
    notes.append(f"{left} left" if left else limits.why_unready(who, use.name, use.power))
    return [*parts, f" ({'; '.join(filter(None, notes))})" * any(notes)]


def _concentrate(fight: Fight[C], table: Table, use: Use) -> Fight[C]:
    fight = statuses.end(fight, table, use.owner, lambda status: status.name == CONCENTRATING)
    fight = follow_up(fight, table)
    # To the players it would tell of a foe's powers.
    status = Status(name=CONCENTRATING, holds=use.name, secret=not fight[use.owner].in_party)
    return statuses.give(fight, table, use.owner, status)
