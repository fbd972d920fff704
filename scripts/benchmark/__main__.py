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
from scripts.benchmark import bestiary, commands, phone, release, rounds, saves, viewers
from scripts.benchmark.screen import Subject, sit_together
from vaelora_tracker.storage import games

Row = tuple[str, str, Sequence[float], Sequence[float], str]
"""The measure, its baseline, samples of each, and the target for the ratio of their medians."""


def screen_rows(folder: Path, runs: int) -> Iterator[Row]:
    bare = Subject(None)
    usual = Subject(saves.build(folder / "usual.toml", 12, 500))
    large = Subject(saves.build(folder / "large.toml", 120, 5000))
    for _ in range(runs):
        sit_together(bare, usual, large)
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


def trigger_rows(folder: Path, runs: int) -> Iterator[Row]:
    usual = Subject(saves.build(folder / "few.toml", 12, 500))
    crowd = Subject(saves.build(folder / "crowd.toml", 120, 500, keys=" ".join(saves.TRIGGERS)))
    for _ in range(runs // 2):
        sit_together(usual, crowd)
    ours = {"damage": crowd.samples.enter, **crowd.samples.others}
    theirs = {"damage": usual.samples.enter, **usual.samples.others}
    for name, samples in ours.items():
        yield f"120 with five triggers each: {name}", "usual", samples, theirs[name], "≤ 1.5"


def campaign_rows(folder: Path, runs: int) -> Iterator[Row]:
    short, long = (Subject(saves.build(folder / f"{n}.toml", 12, 100, n)) for n in (2, 50))
    for _ in range(runs):
        for subject in (short, long):
            subject.close(subject.open())
    yield "50 fights: start", "2 fights", long.samples.start, short.samples.start, "≤ 1.2"


def player_rows(folder: Path, runs: int) -> Iterator[Row]:
    names = ("alone", "watched", "played")
    alone, watched, played = (Subject(saves.build(folder / f"{n}.toml", 12, 500)) for n in names)
    updates: list[float] = []
    taps: list[float] = []
    for _ in range(runs // 2):
        terminal = alone.open()
        for _ in range(9):
            alone.time_enter(terminal)
        alone.close(terminal)
        viewers.sit(watched, updates)
        phone.time_taps(played, taps)
    enter = alone.samples.enter
    yield "20 viewers: Enter", "no viewers", watched.samples.enter, enter, "≤ 1.2"
    yield "Enter to the last viewer", "Enter to paint", updates, enter, "≤ 5"
    yield "A phone's tap to paint, saved", "Enter to paint", taps, enter, "≤ 5"


def command_rows(folder: Path, runs: int) -> Iterator[Row]:
    rolls, passes, saved, simulated = ([] for _ in range(4))
    for seed in range(2 * runs):
        rolls.append(commands.timed(commands.PROGRAM, "roll", "7"))
        passes.append(commands.timed(sys.executable, "-c", "pass"))
        saved.append(commands.saved_command(folder, seed))
        seconds, played = commands.simulated(20, workers=0)
        simulated.append(seconds / played)
    yield "`vaelora roll 7`", "`python -c pass`", rolls, passes, "≤ 5"
    yield "A command through `run --save`", "a simulated one", saved, simulated, "≥ 10"
    large, small = bestiary.session_with(9999), bestiary.session_with(999)
    keys = [[bestiary.key_of_add(session) for _ in range(runs)] for session in (large, small)]
    yield "A key of `add`, 9,999 creatures", "999 creatures", keys[0], keys[1], "≤ 12"


def round_rows(folder: Path, runs: int) -> Iterator[Row]:
    """Each row is of the system that does worst."""
    for holding in rounds.HOLDINGS:
        found = {}
        for name in games.BUILT_IN:
            crowds = [rounds.crowd(name, size, holding) for size in (1000, 100)]
            pairs = [list(map(rounds.next_round, crowds)) for _ in range(runs)]
            found[name] = list(zip(*pairs, strict=True))
        name = max(found, key=lambda name: median(found[name][0]) / median(found[name][1]))
        yield f"`next round`, 1,000 who hold {holding} ({name})", "100", *found[name], "≤ 12"


def core_rows(folder: Path, runs: int) -> Iterator[Row]:
    # A first run starts the workers, which then stay.
    one, two = ([commands.simulated(1000, workers)[0] for _ in range(4)][1:] for workers in (1, 2))
    yield "1,000 fights on one core", "two cores", one, two, "≥ 1.6"


def simulation_rows(folder: Path, runs: int) -> Iterator[Row]:
    with release.both_versions(folder) as probes:
        for name, target in (("vala", "≤ 0.333"), ("vaelora", "≤ 1")):
            jobs = [("simulated", name, release.BRAWLS[name], 100, n) for n in range(2 * runs + 1)]
            yield f"A simulated brawl in {name}", "1.0.0", *release.in_turn(probes, jobs), target


def typing_rows(folder: Path, runs: int) -> Iterator[Row]:
    others = ["damage g1 2", "status h2 slowed 2", "next"]
    with release.both_versions(folder) as probes:
        for name, setup in release.TABLES.items():
            for what, lines in (("attack", ["h1: attack g1"]), ("damage, status or next", others)):
                jobs = [("typed", name, setup, lines, 20)] * (2 * runs + 1)
                yield f"A typed {what} in {name}", "1.0.0", *release.in_turn(probes, jobs), "≤ 1"


GROUPS = {
    "screen": screen_rows,
    "triggers": trigger_rows,
    "campaign": campaign_rows,
    "players": player_rows,
    "commands": command_rows,
    "rounds": round_rows,
    "cores": core_rows,
    "simulation": simulation_rows,
    "typing": typing_rows,
}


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
    parser.add_argument("groups", nargs="*", help=f"rows to run alone: {', '.join(GROUPS)}")
    options = parser.parse_args()
    for name in set(options.groups) - GROUPS.keys():
        parser.error(f"no rows are called {name}; there are {', '.join(GROUPS)}")
    # An installed package has its bytecode, as Textual does; a checkout may not.
    compileall.compile_dir(Path(vaelora_tracker.__file__).parent, quiet=1)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores,", end=" ")
    print(f"Python {platform.python_version()}\n")
    print("| Measure | Against | Median ratio | 95th percentile ratio | Target | Medians |")
    print("|---|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VAELORA_HOME"] = folder
        for name in dict.fromkeys(options.groups or GROUPS):
            for row in GROUPS[name](Path(folder), max(options.runs, 2)):
                print(_line(*row), flush=True)


main()
