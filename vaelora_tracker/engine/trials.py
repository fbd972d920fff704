"""What a system calls round an attack, a check or a save, so that powers can take part."""

from collections.abc import Callable, Collection, Sequence

from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.chain import Decision, Failure
from vaelora_tracker.engine.fight import SCENE, C, Fight, Id
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.table import Table


def before_attack(
    fight: Fight[C], table: Table, attacker: Id, targets: Sequence[Id], words: Collection[str] = ()
) -> Fight[C]:
    """Call it before any pool or modifier is worked out. `words` are such as `melee`."""
    table.chain.is_swept = False
    fight = announce(fight, table, Moment("attacks", attacker, tuple(targets), words))
    for target in targets:
        fight = announce(fight, table, Moment("is attacked", target, (attacker,), words))
    return fight


def after_attack(
    fight: Fight[C],
    table: Table,
    attacker: Id,
    target: Id,
    decision: Decision,
    words: Collection[str] = (),
) -> Fight[C]:
    """Call it for each target, once they have taken the harm."""
    if (frames := table.chain.frames) and frames[-1].owner == attacker:
        frames[-1].decisions.setdefault("attack", {})[target] = decision
    won, margin, *_ = decision
    blow = (
        Moment("hits" if won else "misses", attacker, (target,), words, margin),
        Moment("is hit" if won else "is missed", target, (attacker,), words, margin),
    )
    return follow_up(fight, table, blames=True, blow=blow)


def after_exchange(fight: Fight[C], table: Table) -> Fight[C]:
    """Tell of what harm is left, such as backlash, with its source as the other party."""
    return follow_up(fight, table, blames=True) if table.chain.hurts else fight


def decide(
    fight: Fight[C],
    table: Table,
    who: Id,
    attempt: Callable[[Fight[C]], tuple[Fight[C], Decision]],
    words: Collection[str],
    *,
    against: Id | None = None,
    is_asked_for: bool = True,
) -> tuple[Fight[C], Decision]:
    """Make a check or a save, which a power may turn or have made again if it fails.

    `attempt` rolls and logs it, but draws no consequence. `words` holds `check` or `save`, and what
    was tested. One that the rules call for by themselves is not `is_asked_for`: no `pass:` or
    `fail:` looks at it.
    """
    frame = table.chain.frame if is_asked_for else None
    if against is None and frame:
        against = frame.owner
    words = (*words, *frame.words) if frame else words
    failure = Failure()
    while True:
        fight, decision = attempt(fight)
        if decision.won:
            break
        fight = second_chance(fight, table, who, failure, words, against)
        if failure.change != "retest":
            decision = Decision(True) if failure.change else decision
            break
    if frame:
        note_check(table, who, decision)
    return fight, decision


def note_check(table: Table, who: Id, decision: Decision) -> None:
    """For `pass:` and `fail:`. `decide` does this itself."""
    if frame := table.chain.frame:
        frame.decisions.setdefault("check", {})[who] = decision


def check_keys(table: Table) -> tuple[str, ...]:
    """What modifies a check, in a system without saves: a test to end a status is one too."""
    return ("check", "save") if table.chain.frame and table.chain.frame.is_repeat else ("check",)


def second_chance(
    fight: Fight[C],
    table: Table,
    who: Id,
    failure: Failure,
    words: Collection[str],
    against: Id | None,
) -> Fight[C]:
    """Announce a failure. `failure.change` then says what a power has made of it."""
    chain = table.chain
    outer, chain.failure, failure.change = chain.failure, failure, ""
    others = () if against is None or against in (who, SCENE) else (against,)
    fight = announce(fight, table, Moment("fails", who, others, words))
    chain.failure = outer
    return fight
