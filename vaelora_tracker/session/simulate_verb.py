"""`simulate` and `tune` inside the app, and the rating of an encounter as it is prepared.

The simulator is imported when it is first used. Its values are frozen, so the GM can play on.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from vaelora_tracker.autoplay.simulate.rating import RATINGS
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.report import Progress
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.session.state import SessionState


class Menu(list[str]):
    """A poster whose numbered entries each stand for lines that change this fight."""

    def __init__(
        self, poster: Sequence[str], fight: Fight[Any], entries: Sequence[Sequence[str]]
    ) -> None:
        super().__init__(poster)
        self.fight, self.entries = fight, entries


def _seed(session: SessionState, given: int | None) -> int:
    """Return the given seed, or one from the save, so that `run --seed` repeats."""
    from vaelora_tracker.autoplay.simulate.running import SEEDS

    header = session.save.header
    own = Random(f"{header.seed}/{header.count}/simulate").randrange(SEEDS)
    return own if given is None else given


def simulate(session: SessionState, *, fights: int | None = None, seed: int | None = None) -> None:
    from vaelora_tracker.autoplay.simulate import report, running

    known, chosen = (session.ruleset, session.library, session.fight), _seed(session, seed)
    running.check_sides(session.ruleset, session.fight)

    def job(progress: Progress, is_cancelled: Callable[[], bool]) -> list[str]:
        try:
            forecast = running.simulate(
                *known, fights=fights, seed=chosen, progress=progress, is_cancelled=is_cancelled
            )
        except running.Cancelled:
            return []
        return report.as_lines(forecast)

    session.start_job(job)


def tune(session: SessionState, *, rating: str, seed: int | None = None) -> None:
    from vaelora_tracker.autoplay.simulate import running, tuning, tuning_report

    known, chosen = (session.ruleset, session.library, session.fight), _seed(session, seed)
    running.check_sides(session.ruleset, session.fight)

    def job(progress: Progress, is_cancelled: Callable[[], bool]) -> list[str]:
        try:
            found = tuning.tune(
                *known, rating, seed=chosen, progress=progress, is_cancelled=is_cancelled
            )
        except running.Cancelled:
            return []
        entries = [lines for one in found.suggestions if (lines := one.adjustment.commands)]
        return Menu(tuning_report.as_lines(found), known[2], entries)

    session.start_job(job)


def live_ratings(session: SessionState) -> Callable[[Callable[[], bool]], Iterator[str]]:
    """Return slow work that gives ever better ratings, or an empty one if there is no fight."""
    known = session.ruleset, session.library, session.fight

    def rate(is_cancelled: Callable[[], bool]) -> Iterator[str]:
        from vaelora_tracker.autoplay.simulate import live, running

        try:
            yield from live.estimates(*known, is_cancelled)
        except (Refusal, running.Cancelled):
            yield ""

    return rate


_SEED = args.key("seed", args.number("seed"))

VERBS = (
    Verb(
        "simulate",
        simulate,
        "Play the fight out from here, up to 1,000 times, and say how dangerous it is.",
        (args.optional(args.number("fights", "FIGHTS", low=1)), _SEED),
        example="simulate 500",
        app=True,
    ),
    Verb(
        "tune",
        tune,
        "Find up to three small changes that each bring the fight to this rating.",
        (args.one_of("rating", *RATINGS), _SEED),
        example="tune hard",
        app=True,
    ),
)
