"""A limit on the work that odds may cost, counted in steps so that every machine agrees.

A step is about one multiplication and addition. Work is paid for before it is done.
"""

from contextvars import ContextVar

from vaelora_tracker import limits
from vaelora_tracker.errors import OverLimit

_current: ContextVar["Budget | None"] = ContextVar("budget", default=None)


class Budget:
    """The steps that all odds share within `with Budget(steps):`. An enclosing one prevails."""

    def __init__(self, steps: int = limits.ODDS_STEPS) -> None:
        self.steps = self.left = steps

    def __enter__(self) -> None:
        self._token = _current.set(_current.get() or self)

    def __exit__(self, *error: object) -> None:
        _current.reset(self._token)


def keystroke_budget() -> Budget:
    """Return the budget for odds that are worked out between two keys."""
    return Budget(limits.ODDS_STEPS_FOR_A_KEY)


def spend(steps: int) -> None:
    """Pay for work that is about to be done, or refuse it."""
    budget = _current.get()
    if steps > (budget.left if budget else limits.ODDS_STEPS):
        limit = budget.steps if budget else limits.ODDS_STEPS
        raise OverLimit(
            f"Those odds are over the limit of {limit:,} steps; use fewer dice or sides."
        )
    if budget:
        budget.left -= steps


def check_size(dice: int) -> None:
    if dice > limits.DICE_FOR_ODDS:
        raise OverLimit(f"{dice} dice is over the limit of {limits.DICE_FOR_ODDS} for odds.")
