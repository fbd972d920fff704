import pytest

from vaelora_tracker.autoplay.simulate.running import simulate


@pytest.fixture
def forecast():
    """Simulate a GM's fight as it stands; in this process, unless `workers` is given."""

    def run(gm, fights, *, seed=1, workers=0, with_range=False, **options):
        session = gm.session
        known = session.ruleset, session.library, session.fight
        return simulate(
            *known, fights=fights, seed=seed, workers=workers, with_range=with_range, **options
        )

    return run
