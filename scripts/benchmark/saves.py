"""Saves of a given size, made by playing them."""

from itertools import cycle
from pathlib import Path

from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.session import Session

SHEET = "might=3 melee=2 agility=3 evasion=2 health=9000 weapon=axe armor=chainshirt shield=targe"


def _play(session: Session, *lines: str) -> None:
    for line in lines:
        error = session.submit(line).error
        assert error is None, f"{line}: {error}"


def build(path: Path, combatants: int, steps: int, fights: int = 1) -> Path:
    """A third each of players, complex and simple enemies, and so many steps in each fight."""
    session = Session(Save.create(path, "vaelora", seed=1))
    third = combatants // 3
    _play(session, "rule rolls=app", f"add {third} Hero pc init=9 {SHEET}")
    for fight in range(fights):
        if fight:
            _play(session, "end")
        _play(session, f"add {third} Guard {SHEET}", f"add {third} bonejackal", "start", "next")
        lines = cycle(("h1: attack g1 dodge", "status h2 slowed 2", "7 dr3", "heal all 1", "next"))
        _play(session, *(next(lines) for _ in range(steps - 6)), "next round", "next")
    session.save.close()
    return path
