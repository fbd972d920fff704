"""Absurd input is refused before it can cost anything."""

import json
import subprocess
import sys

import pytest

from vaelora_tracker.storage import games

resource = pytest.importorskip("resource")
VAELORA = (sys.executable, "-m", "vaelora_tracker")

ABSURD = (
    "d1!",
    "999999d6",
    "1001",
    "d99999999999",
    "9" * 9000,
    "+".join(["999d6"] * 1000),
    "add 999999999 Rat foe",
    f"add {'x' * 5000} pc",
    "status ana slow 9000000000",
    "status ana burn damage=999999d6",
    f"set ana init={'9' * 5000}",
    "damage ana 99999999999999",
    "remind 9000000000 never",
    "simulate 9000000000",
    "x" * 3_000_000,
)


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
def test_limits_hold_under_a_cap_on_memory_and_processor_time(ruleset):
    lines = [line for line in ABSURD if line != "1001" or ruleset == "vaelora"]
    done = subprocess.run(
        [*VAELORA, "run", "--ruleset", ruleset, "--keep-going", "--json"],
        input="\n".join(["add Ana pc", *lines]).encode(),
        capture_output=True,
        preexec_fn=capped,
    )
    added, *replies = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, len(replies)) == (1, len(lines))
    for reply in replies:
        assert "limit" in reply["error"] or "for ever" in reply["error"]
        assert reply["state"] == added["state"]
