"""Saves of a given size, made by playing them."""

from itertools import cycle
from pathlib import Path

from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves.save import Save

SHEET = "might=3 melee=2 agility=3 evasion=2 health=9000 weapon=axe armor=chainshirt shield=targe"


def play(session: Session, *lines: str) -> None:
    for line in lines:
        if error := session.submit(line).error:
            raise RuntimeError(f"{line}: {error}")


def build(path: Path, combatants: int, steps: int, fights: int = 1, keys: str = "") -> Path:
    """Play a save with a third each of players, complex and simple enemies.

    Each fight has so many steps, and everyone is given `keys` at the end.
    """
    session = Session(Save.create(path, "vaelora", seed=1))
    third = combatants // 3
    play(session, "rule rolls=app", f"add {third} Hero pc init=9 {SHEET}")
    for fight in range(fights):
        if fight:
            play(session, "end")
        play(session, f"add {third} Guard {SHEET}", f"add {third} bonejackal", "start", "next")
        lines = cycle(("h1: attack g1 dodge", "status h2 slowed 2", "7 dr3", "heal all 1", "next"))
        play(session, *(next(lines) for _ in range(steps - 6)), "next round", "next")
    if keys:
        play(session, f"set all {keys}")
    session.save.close()
    return path
