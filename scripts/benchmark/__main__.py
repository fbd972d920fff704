"""Run the benchmark, and print a Markdown table."""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median, quantiles

import vaelora_tracker
from scripts.benchmark import bestiary, commands, phone, rounds, saves, viewers
from scripts.benchmark.screen import Subject

Row = tuple[str, str, Sequence[float], Sequence[float], str]
"""The measure, its baseline, samples of each, and the target for the ratio of their medians."""


def screen_rows(folder: Path, runs: int) -> Iterator[Row]:
    bare = Subject(None)
    usual = Subject(saves.build(folder / "usual.toml", 12, 500))
    large = Subject(saves.build(folder / "large.toml", 120, 5000))
    watched = Subject(saves.build(folder / "watched.toml", 12, 500))
    short, long = (Subject(saves.build(folder / f"{n}.toml", 12, 100, n)) for n in (2, 50))
    played = Subject(saves.build(folder / "played.toml", 12, 500))
    updates: list[float] = []
    taps: list[float] = []
    for _ in range(runs):
        for subject in (bare, usual, large):
            subject.sit()
        viewers.sit(watched, updates)
        phone.time_taps(played, taps)
        for subject in (short, long):
            subject.close(subject.open())
    ours, theirs, ten = usual.samples, bare.samples, large.samples
    yield "Start to first paint", "bare app", ours.start, theirs.start, "≤ 1.7"
    yield "Key to paint, with the preview", "bare app", ours.key, theirs.key, "≤ 1.2"
    yield "Enter to paint, saved: damage", "bare app", ours.enter, theirs.enter, "≤ 2"
    for name, samples in ours.others.items():
        yield f"Enter to paint, saved: {name}", "bare app", samples, theirs.enter, "≤ 2"
    yield "Ten times: start", "usual", ten.start, ours.start, "≤ 1.3"
    yield "Ten times: Enter", "usual", ten.enter, ours.enter, "≤ 1.3"
    if ours.memory:
        yield "Ten times: peak memory", "usual", ten.memory, ours.memory, "≤ 1.3"
    yield "50 fights: start", "2 fights", long.samples.start, short.samples.start, "≤ 1.2"
    yield "20 viewers: Enter", "no viewers", watched.samples.enter, ours.enter, "≤ 1.2"
    yield "Enter to the last viewer", "Enter to paint", updates, ours.enter, "≤ 5"
    yield "A phone's tap to paint, saved", "Enter to paint", taps, ours.enter, "≤ 5"


def command_rows(folder: Path, runs: int) -> Iterator[Row]:
    rolls, passes, saved, simulated, one, two = ([] for _ in range(6))
    for seed in range(3 * runs):
        rolls.append(commands.timed(commands.PROGRAM, "roll", "7"))
        passes.append(commands.timed(sys.executable, "-c", "pass"))
        saved.append(commands.saved_command(folder, seed))
        seconds, played = commands.simulated(20, workers=0)
        simulated.append(seconds / played)
    for _ in range(3):
        one.append(commands.simulated(1000, workers=1)[0])
        two.append(commands.simulated(1000, workers=2)[0])
    yield "`vaelora roll 7`", "`python -c pass`", rolls, passes, "≤ 5"
    yield "A command through `run --save`", "a simulated one", saved, simulated, "≥ 10"
    large, small = bestiary.session_with(9999), bestiary.session_with(999)
    keys = [[bestiary.key_of_add(session) for _ in range(runs)] for session in (large, small)]
    yield "A key of `add`, 9,999 creatures", "999 creatures", keys[0], keys[1], "≤ 12"
    crowds = [rounds.crowd("vala", size) for size in (1000, 100)]
    times = list(zip(*(map(rounds.next_round, crowds) for _ in range(runs)), strict=True))
    yield "`next round`, 1,000 combatants", "100 combatants", times[0], times[1], "≤ 12"
    yield "1,000 fights on one core", "two cores", one, two, "≥ 1.6"


def _line(measure: str, baseline: str, ours: Sequence[float], theirs: Sequence[float], target: str):
    def slowest(samples: Sequence[float]) -> float:
        return quantiles(samples, n=20, method="inclusive")[-1]

    ratio = median(ours) / median(theirs)
    is_met = ratio <= float(target[2:]) if target[0] == "≤" else ratio >= float(target[2:])
    scale, unit = (1, "MB") if "memory" in measure else (1000, "ms")
    values = (median(ours) * scale, median(theirs) * scale)
    medians = " / ".join(f"{value:.3g}" if value < 100 else f"{value:,.0f}" for value in values)
    cells = (
        measure,
        baseline,
        f"{ratio:.2f}",
        f"{slowest(ours) / slowest(theirs):.2f}",
        f"{target}{'' if is_met else ', missed'}",
        f"{medians} {unit}",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9, help="starts of each program (default: 9)")
    parser.add_argument("--only", choices=("screen", "commands"))
    options = parser.parse_args()
    # An installed package has its bytecode, as Textual does; a checkout may not.
    compileall.compile_dir(Path(vaelora_tracker.__file__).parent, quiet=1)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores,", end=" ")
    print(f"Python {platform.python_version()}\n")
    print("| Measure | Against | Median ratio | 95th percentile ratio | Target | Medians |")
    print("|---|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VAELORA_HOME"] = folder
        for name, rows in (("screen", screen_rows), ("commands", command_rows)):
            if options.only in (None, name):
                for row in rows(Path(folder), max(options.runs, 2)):
                    print(_line(*row), flush=True)


main()
