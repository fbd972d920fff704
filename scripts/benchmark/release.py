"""Measuring against release 1.0.0, which is built from the repository's history."""

import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from scripts.benchmark.saves import SHEET

COMMIT = "72f4b13"
_ROOT = Path(__file__).parents[2]

BRAWLS = {
    "vala": (
        "add 4 Hero pc hp=24 ac=16 hit=5 damage=1d8+3",
        "add 6 Guard hp=16 ac=13 hit=4 damage=1d8+2",
    ),
    "vaelora": (
        "add 4 Hero pc might=3 melee=2 agility=3 evasion=2 health=7 weapon=axe armor=chainshirt",
        "add 3 Guard might=3 melee=1 health=5 weapon=shortspear shield=targe",
        "add 3 bonejackal",
    ),
}
"""Four heroes against six foes."""
TABLES = {
    "vala": (*BRAWLS["vala"], "start"),
    "vaelora": (f"add 4 Hero pc {SHEET}", f"add 4 Guard {SHEET}", "add 4 bonejackal", "start", "n"),
}
"""Fights under way, without powers."""


class Probe:
    """One version of the tracker, in a process of its own."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process

    def seconds(self, *request: object) -> float:
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())


@contextmanager
def _probe(source: Path) -> Iterator[Probe]:
    command = (sys.executable, "-P", str(Path(__file__).with_name("probe.py")))
    environment = os.environ | {"PYTHONPATH": str(source)}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:
        yield Probe(process)


@contextmanager
def both_versions(folder: Path) -> Iterator[tuple[Probe, Probe]]:
    """This checkout, and the release."""
    command = ("git", "archive", COMMIT, "vaelora_tracker", "content", "saves")
    archive = subprocess.run(command, cwd=_ROOT, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder / "release", filter="data")
    with _probe(_ROOT) as ours, _probe(folder / "release") as theirs:
        yield ours, theirs


def in_turn(probes: Sequence[Probe], requests: Sequence[tuple]) -> list[Sequence[float]]:
    """The samples of each. The first request only warms them up."""
    samples = [[probe.seconds(*request) for probe in probes] for request in requests]
    return list(zip(*samples[1:], strict=True))
