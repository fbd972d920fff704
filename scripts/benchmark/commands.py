"""Timing what has no screen: a quick roll, scripts and the simulator."""

import subprocess
import sys
import time
from pathlib import Path

from vaelora_tracker.autoplay.policy.go import Turn, played_by_app, policy_for
from vaelora_tracker.autoplay.simulate.running import simulate
from vaelora_tracker.engine.order import standing
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves import snapshot
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import folders

PROGRAM = str(Path(sys.executable).with_name("vaelora"))


def timed(*command: str, script: str = "") -> float:
    since = time.perf_counter()
    subprocess.run(command, input=script.encode(), capture_output=True, check=True)
    return time.perf_counter() - since


def _demo(path: Path | None, seed: int = 1) -> Session:
    fight = snapshot.read(folders.shipped("saves") / "vaelora.toml")[1]
    return Session(Save.create(path, "vaelora", seed=seed, fight=fight))


def _fight_lines(seed: int) -> list[str]:
    """One fight of the demo, as the simulator would play it."""
    session, lines = _demo(None, seed), ["start"]
    session.submit("start")
    while all(standing(session.ruleset, session.fight, party=side) for side in (True, False)):
        fight = session.fight
        actors = [fight.active] if fight.active else played_by_app(session.ruleset, fight)
        turn = Turn(policy_for(session.ruleset, session.library, fight), fight, actors)
        lines.append(turn.next_line(fight) or "next")
        session.submit(lines[-1])
    return lines


def saved_command(folder: Path, seed: int) -> float:
    """Seconds for each command of the demo through `run --save --json`, without the start."""
    lines, path = _fight_lines(seed), folder / f"run-{seed}.toml"
    _demo(path, seed).save.close()
    command = (PROGRAM, "run", "--save", str(path), "--json")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write("".join(f"{line}\n" for line in lines).encode())
        process.stdin.close()
        answered = [time.perf_counter() for _ in process.stdout]
    assert process.returncode == 0 and len(answered) == len(lines)
    return (answered[-1] - answered[0]) / (len(lines) - 1)


def simulated(fights: int, workers: int) -> tuple[float, int]:
    """Seconds for so many fights of the demo, and the commands played."""
    session = _demo(None)
    since = time.perf_counter()
    forecast = simulate(
        session.ruleset,
        session.library,
        session.fight,
        fights=fights,
        seed=1,
        workers=workers,
        with_range=False,
    )
    return time.perf_counter() - since, forecast.tally.commands
