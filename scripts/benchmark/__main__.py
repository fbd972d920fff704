"""Run the benchmark, and print its table in Markdown."""

import argparse
import compileall
import os
import platform
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from scripts.benchmark import bestiary, commands, forecasts, freezes, phone, rounds, saves, viewers
from scripts.benchmark.screen import Subject, sit_together
from vaelora_tracker.storage import games

_LONGEST_FREEZE = 0.1


class Row(NamedTuple):
    measure: str
    samples: Sequence[float]
    baseline: str = ""
    baseline_samples: Sequence[float] = ()
    target: float | None = None
    """The most that the ratio of the two medians should be."""

    def __str__(self) -> str:
        ours, ratio, target, against = median(self.samples), "", "", ""
        if self.baseline_samples:
            theirs = median(self.baseline_samples)
            ratio, against = f"{ours / theirs:.2f}", f"{self.baseline}: {self._amount(theirs)}"
            if self.target:
                target = f"≤ {self.target:g}{'' if ours / theirs <= self.target else ', missed'}"
        return f"| {self.measure} | {self._amount(ours)} | {against} | {ratio} | {target} |"

    def _amount(self, value: float) -> str:
        if "memory" in self.measure:
            return f"{value:.0f} MB"
        return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


class Bench:
    """The parts of the benchmark, each a method that yields its rows."""

    def __init__(self, folder: Path, runs: int, commit: str | None) -> None:
        self.folder, self.runs, self.commit = folder, runs, commit
        self.save = cache(self._build)

    def _build(self, combatants: int, steps: int, fights: int = 1, keys: str = "") -> Path:
        path = self.folder / f"{len(list(self.folder.glob('*.toml')))}.toml"
        return saves.build(path, combatants, steps, fights, keys)

    def screen(self) -> Iterator[Row]:
        subjects = Subject(None), Subject(self.save(12, 500)), Subject(self.save(120, 5000))
        for _ in range(self.runs):
            sit_together(*subjects)
        bare, usual, ten = (subject.samples for subject in subjects)
        yield Row("Start to first paint", usual.start, "bare app", bare.start, 1.8)
        yield Row("Key to paint, with the preview", usual.key, "bare app", bare.key, 2)
        for name, samples in {"damage": usual.enter, **usual.others}.items():
            yield Row(f"Enter to paint, saved: {name}", samples, "bare app", bare.enter, 4)
        yield Row("Ten times: start", ten.start, "usual", usual.start, 1.3)
        yield Row("Ten times: key", ten.key, "usual", usual.key, 1.3)
        yield Row("Ten times: Enter", ten.enter, "usual", usual.enter, 1.3)
        if usual.memory:
            yield Row("Ten times: peak memory", ten.memory, "usual", usual.memory, 1.3)

    def freezes(self) -> Iterator[Row]:
        def row(work: str, wait: float) -> Row:
            return Row(f"Longest freeze: {work}", [wait], "limit", [_LONGEST_FREEZE], 1)

        chained = Subject(self.save(120, 10, keys=freezes.CHAINED))
        yield row("a preview with chained triggers", freezes.while_typing(chained, "d h1 1"))
        story = freezes.during(Subject(self.save(120, 5000)), "export story", "Exported to")
        yield row("`export story`, 5,000 steps", story)
        path = freezes.bestiary(self.folder / "raiders.csv", 3000)
        imported = freezes.during(Subject(self.save(12, 10)), f"import {path}", "Stored")
        # What it stored would slow every later part.
        shutil.rmtree(self.folder / "content")
        yield row("`import`, 3,000 creatures", imported)

    def campaign(self) -> Iterator[Row]:
        short, long = (self.save(12, 100, fights) for fights in (4, 40))
        subjects = Subject(short), Subject(long)
        for _ in range(self.runs):
            for subject in subjects:
                subject.close(subject.open())
        starts = [subject.samples.start for subject in subjects]
        yield Row("40 fights: start", starts[1], "4 fights", starts[0], 1.3)
        few, many = (
            [commands.timed(*commands.PROGRAM, "export", save, "--fight", "all") for _ in range(3)]
            for save in (short, long)
        )
        yield Row("40 fights: `export` of all", many, "4 fights", few, 10)

    def players(self) -> Iterator[Row]:
        alone, watched, played = (Subject(self._build(12, 100)) for _ in range(3))
        updates: list[float] = []
        taps: list[float] = []
        for _ in range(2):
            terminal = alone.open()
            for _ in range(9):
                alone.time_enter(terminal)
            alone.close(terminal)
            viewers.sit(watched, updates)
            phone.time_taps(played, taps)
        enter = alone.samples.enter
        yield Row("20 viewers: Enter", watched.samples.enter, "no viewers", enter, 1.3)
        yield Row("Enter to the last viewer", updates, "Enter to paint", enter, 5)
        yield Row("A phone's tap to paint, saved", taps, "Enter to paint", enter, 5)

    def crowds(self) -> Iterator[Row]:
        """The row of a round is for the game that does worst."""
        found = []
        for name in games.BUILT_IN:
            crowds = [rounds.crowd(name, size) for size in (120, 12)]
            pairs = [list(map(rounds.next_round, crowds)) for _ in range(self.runs)]
            large, small = zip(*pairs, strict=True)
            measure = f"`next round`, 120 with four powers each ({name})"
            found.append(Row(measure, large, "12", small, 13))
        yield max(found, key=lambda row: median(row.samples) / median(row.baseline_samples))
        sessions = bestiary.session_with(9999), bestiary.session_with(999)
        keys = [[bestiary.key_of_add(session) for _ in range(3)] for session in sessions]
        yield Row("A key of `add`, 9,999 creatures", keys[0], "999", keys[1], 13)

    def forecasts(self) -> Iterator[Row]:
        sources = [forecasts.ROOT]
        if self.commit:
            sources.append(forecasts.unpack(self.commit, self.folder / "other"))
        programs = [
            forecasts.Program(source, self.folder / f"home{at}")
            for at, source in enumerate(sources)
        ]
        measures = {
            "CPU for a fight: the Vala brawl": lambda one, seed: one.fight(one.brawl, 100, seed),
            "CPU for a fight: the boss demo": lambda one, seed: one.fight(one.boss, 150, seed),
            "CPU for `tune hard` on the boss demo": lambda one, seed: one.tune(seed),
        }
        for name, measure in measures.items():
            samples = [[measure(program, seed) for program in programs] for seed in (1, 2, 3)]
            ours, *theirs = zip(*samples, strict=True)
            yield Row(name, ours, self.commit or "", theirs[0] if theirs else (), 1)


PARTS = ("screen", "freezes", "campaign", "players", "crowds", "forecasts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="starts of each program (default: 5)")
    parser.add_argument("--against", metavar="COMMIT", help="compare the forecasts with a commit's")
    parser.add_argument("parts", nargs="*", help=f"parts to run alone: {', '.join(PARTS)}")
    options = parser.parse_args()
    for name in set(options.parts).difference(PARTS):
        parser.error(f"no part is called {name}; there are {', '.join(PARTS)}")
    # An installed package has its bytecode, as Textual does; a checkout may not.
    compileall.compile_dir(forecasts.ROOT / "vaelora_tracker", quiet=1)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}\n")
    print("| Measure | Median | Against | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VAELORA_HOME"] = folder
        bench = Bench(Path(folder), max(options.runs, 1), options.against)
        for name in dict.fromkeys(options.parts or PARTS):
            for row in getattr(bench, name)():
                print(row, flush=True)


main()
