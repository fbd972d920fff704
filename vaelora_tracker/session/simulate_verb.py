"""`simulate` inside the app."""

from collections.abc import Callable
from random import Random

from vaelora_tracker.commands import args
from vaelora_tracker.commands.verb import Verb
from vaelora_tracker.session.state import SessionState


def simulate(session: SessionState, *, fights: int = 1000, seed: int | None = None) -> None:
    from vaelora_tracker.simulate import report, running

    # Frozen values, so the GM can play on while the job runs.
    ruleset, library, fight = session.ruleset, session.library, session.fight
    running.check_sides(ruleset, fight)
    header = session.save.header
    # From the save's seed, so that a script under `run --seed` repeats.
    own_seed = Random(f"{header.seed}/{header.count}/simulate").randrange(running.SEEDS)

    def job(progress: Callable[[str], None], is_cancelled: Callable[[], bool]) -> list[str]:
        try:
            forecast = running.simulate(
                ruleset,
                library,
                fight,
                fights=fights,
                seed=own_seed if seed is None else seed,
                progress=progress,
                is_cancelled=is_cancelled,
            )
        except running.Cancelled:
            return []
        return report.as_lines(forecast)

    session.start_job(job)


VERBS = (
    Verb(
        "simulate",
        simulate,
        "Play the fight out 1,000 times from here, and say how dangerous it is.",
        (
            args.optional(args.number("fights", "FIGHTS", low=1)),
            args.key("seed", args.number("seed")),
        ),
        example="simulate 500",
        app=True,
    ),
)
