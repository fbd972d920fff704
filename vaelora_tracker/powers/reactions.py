"""What powers do inside a blow: at `rolls`, at the `would` moments, and at `fails`.

An offer at these moments never stops play. If it could help, it is taken at once by `using=`, by
`auto` or by a foe who defends unasked, and otherwise it is left to be called after the dice.
"""

from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from typing import Any

from vaelora_tracker.engine import rerolls
from vaelora_tracker.engine.fight import SCENE, C, Fight, Reaction
from vaelora_tracker.engine.house_rules import NOBODY_CHOOSES, defends_unasked
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.probe import probe
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll, Throw
from vaelora_tracker.engine.rigged_dice import Luck
from vaelora_tracker.engine.stakes import Decision, Stake
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers import preview, runner, triggers
from vaelora_tracker.powers.branches import Use
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.text import INSIDE_A_BLOW, YesNo

MOMENTS = INSIDE_A_BLOW


def react(fight: Fight[C], table: Table, moment: Moment) -> Fight[C]:
    """Listen to a moment inside a blow. A roll is announced when thrown, and again when read."""
    chain, stake = table.chain, table.chain.stake
    if stake is None or chain.is_trial:
        return fight
    for owner, name in triggers.named_for(fight, moment):
        if stake.blow and stake.blow.target not in (moment.who, *moment.others):
            break
        if use := triggers.use_at(fight, table, moment, owner, name):
            is_thrown = moment.when == "rolls" and stake.judge is None
            fight = (_as_thrown if is_thrown else _once_read)(fight, table, moment, stake, use)
    return fight


def _rerolls(table: Table, use: Use) -> bool:
    return outline_of(table.ruleset, use.power).has_verb("reroll")


def _just_happens(fight: Fight[Any], table: Table, use: Use) -> bool:
    """Whether it needs nobody's choice, and no look at whether it helps."""
    return not (use.power.mode or triggers.is_offer(fight, table, use) or _rerolls(table, use))


def _as_thrown(fight: Fight[C], table: Table, moment: Moment, stake: Stake, use: Use) -> Fight[C]:
    """Before a roll is read, only what does not depend on how it turns out is done."""
    assert stake.roll is not None
    if _just_happens(fight, table, use):
        stake.roll.answered.add((use.owner, use.name))
        return runner.run(fight, table, use)
    if _rerolls(table, use) and triggers.is_taken_ahead(table, use):
        stake.roll.answered.add((use.owner, use.name))
        return triggers.take(fight, table, use)
    return fight


def _once_read(fight: Fight[C], table: Table, moment: Moment, stake: Stake, use: Use) -> Fight[C]:
    if stake.roll and (use.owner, use.name) in stake.roll.answered:
        return fight
    stake.tried.add((use.owner, use.name))
    if _just_happens(fight, table, use):
        return _counting_defence(runner.run, fight, table, stake, use)
    is_unasked = _is_taken_unasked(fight, table, use) and not stake.is_open
    if triggers.is_offer(fight, table, use):
        # Whoever takes it has said yes to what it would ask.
        use = use._replace(answers=("yes",) * len(_questions(use)))
    if not _could_help(fight, table, stake, use):
        return fight
    if moment.when == "fails" and not preview.is_failure_felt(fight, table, moment):
        return fight
    if triggers.is_taken_ahead(table, use) or is_unasked:
        return _counting_defence(triggers.take, fight, table, stake, use)
    other = next(iter(moment.others), None)
    point = Reaction(
        owner=use.owner, name=use.name, when=moment.when, about=moment.who, other=other
    )
    if called := table.is_called(point):
        take = partial(triggers.take, words=called.words)
        return _counting_defence(take, fight, table, stake, use)
    return fight


def _questions(use: Use) -> set[str]:
    return {branch.text for branch in use.power.branches if isinstance(branch, YesNo)}


def _is_taken_unasked(fight: Fight[Any], table: Table, use: Use) -> bool:
    """Whether the app decides. It does not, where the power hangs on what only the GM can see."""
    if not triggers.is_offer(fight, table, use):
        return True
    if use.owner == SCENE or _questions(use):
        return False
    if not use.power.is_offer:
        return NOBODY_CHOOSES in fight.rules
    return defends_unasked(fight, fight[use.owner])


def _counting_defence(
    run: Callable[[Fight[C], Table, Use], Fight[C]],
    fight: Fight[C],
    table: Table,
    stake: Stake,
    use: Use,
) -> Fight[C]:
    """Run a power, and bring any defence that has been rolled up to what it would now be."""
    after = run(fight, table, use)
    for roll in stake.defences:
        if roll.dice_for and (was := roll.dice_for(fight)) != (now := roll.dice_for(after)):
            stake.is_touched = True
            rerolls.recount(table, roll, was, now, use.name)
    return after


# Whether it could help


def _could_help(fight: Fight[Any], table: Table, stake: Stake, use: Use) -> bool:
    """Whether its owner's side could be the better for it, with the best of luck.

    One that changes neither the contest nor the blow does something else, which may always help.
    """
    if stake.judge is None or use.owner == SCENE:
        return True
    was = stake.judge(fight)
    for tried, now in _trials(fight, table, stake, use):
        if tried.blow != stake.blow:
            assert tried.blow is not None and stake.blow is not None
            if was.won and (tried.blow.can_harm or tried.blow.target != stake.blow.target):
                return True
        elif not tried.is_touched and now.goal == was.goal:
            return stake.roll is not None or was.won
        elif stake.is_open or _is_better(fight, stake, use, was, now):
            return True
    return False


def _trials(
    fight: Fight[Any], table: Table, stake: Stake, use: Use
) -> Iterator[tuple[Stake, Decision]]:
    """Try the power with high dice and, if it rolls any, with low. The rolls are then put back."""
    assert stake.judge is not None
    rolls = [*stake.defences, *filter(None, [stake.roll])]
    kept = [(roll.rolled, roll.outcome) for roll in rolls]
    for is_high in (True, False):
        tried, luck = (
            replace(stake, blow=copy(stake.blow), is_touched=False),
            Luck(partial(_is_so, is_high)),
        )
        change = partial(_try, stake=tried, use=use)
        trial = probe(table.ruleset, table.library, fight, change, source=luck, dice=luck.dice)
        decision = None if trial.fight is None else stake.judge(trial.fight)
        for roll, (rolled, outcome) in zip(rolls, kept, strict=True):
            roll.rolled, roll.outcome = rolled, outcome
        if decision and trial.table.events:
            yield tried, decision
        if not trial.table.results:
            return


def _is_so(answer: bool, request: Roll | Throw) -> bool:
    return answer


def _try(fight: Fight[Any], table: Table, *, stake: Stake, use: Use) -> Fight[Any]:
    table.chain.stake, table.chain.is_trial, table.chain.seen = stake, True, fight
    return _counting_defence(triggers.take, fight, table, stake, use)


def _is_better(fight: Fight[Any], stake: Stake, use: Use, was: Decision, now: Decision) -> bool:
    """Whether a lost contest is now won for the owner's side, or lost by less where that counts."""
    assert stake.tester is not None
    is_target = use.owner == stake.opponent != stake.tester
    wants_win = not is_target and fight[use.owner].in_party == fight.holder(stake.tester).in_party
    if was.won == wants_win:
        return False
    return now.won == wants_win or (stake.margin_counts and now.margin < was.margin)
