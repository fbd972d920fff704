"""An open save: the fight, its history, and keeping both on disk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import SystemRandom
from typing import Any

from vaelora_tracker import rulesets
from vaelora_tracker.core.events import Event
from vaelora_tracker.core.fight import Fight
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage import snapshot, steps
from vaelora_tracker.storage.files import write_atomically
from vaelora_tracker.storage.journal import Journal
from vaelora_tracker.storage.snapshot import FORMAT, Header
from vaelora_tracker.storage.steps import Step


class Save:
    def __init__(
        self, path: Path | None, header: Header, fight: Fight[Any], *, read_only: bool = False
    ) -> None:
        self.path = path
        """None for a fight that is not stored."""
        self.header = header
        self.fight = fight
        self.system = rulesets.load(header.ruleset)
        self.read_only = read_only
        self.problem = ""
        """Why the fight on disk is behind; empty when all is saved."""
        self.notices: list[str] = []
        """What the GM should hear about this save. The session takes them."""
        self._journal = Journal(path and path.with_suffix(".journal"))

    @classmethod
    def create(
        cls,
        path: Path | None,
        ruleset: str,
        *,
        seed: int | None = None,
        fight: Fight[Any] | None = None,
    ) -> "Save":
        """A new save. It never overwrites."""
        if path and path.exists():
            raise Refusal(f"{path} exists already.")
        seed = SystemRandom().getrandbits(48) if seed is None else seed
        header = Header(format=FORMAT, ruleset=ruleset, seed=seed)
        save = cls(path, header, fight or Fight(title=path.stem if path else ""))
        save.flush()
        return save

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> "Save":
        """A read-only save takes no lock and refuses every change."""
        return cls(path, *snapshot.read(path), read_only=read_only)

    def reserve(self) -> int:
        """The number of a new command, which seeds its dice and names its step."""
        self.header = replace(self.header, count=self.header.count + 1)
        return self.header.count

    def commit(self, fight: Fight[Any], line: str, events: Sequence[Event]) -> Step:
        step = Step(
            id=self.reserve(),
            parent=self.header.step,
            line=line,
            fight=fight.number,
            round=fight.round,
            events=tuple(events),
            changes=steps.diff(self.fight, fight),
        )
        self._journal.append(step)
        self._move(fight, step.id, tip=step.id)
        return step

    def undo(self) -> Step:
        step = next(self.history(), None)
        if step is None:
            raise Refusal("There is nothing to undo.")
        fight = steps.apply(self.system.ruleset, self.fight, step, back=True)
        self._move(fight, step.parent, self.header.tip)
        return step

    def redo(self) -> Step:
        for step in self._journal.back_from(self.header.tip):
            if step.parent == self.header.step:
                fight = steps.apply(self.system.ruleset, self.fight, step, back=False)
                self._move(fight, step.id, self.header.tip)
                return step
            if step.id <= self.header.step:
                break
        raise Refusal("There is nothing to redo.")

    def history(self) -> Iterator[Step]:
        """The steps that led to the fight as it stands, newest first, read as they are needed."""
        return self._journal.back_from(self.header.step)

    def _move(self, fight: Fight[Any], step: int, tip: int) -> None:
        self.fight, self.header = fight, replace(self.header, step=step, tip=tip)
        self.flush()

    def flush(self) -> None:
        """Write what is not yet on disk. If that fails, `problem` says why."""
        if self.path:
            write_atomically(self.path, snapshot.write(self.header, self.fight))

    def refresh(self) -> bool:
        """For a read-only save: catch up with the file, and say whether it had changed."""
        assert self.path is not None
        header, fight = snapshot.read(self.path)
        if (header, fight) == (self.header, self.fight):
            return False
        self.header, self.fight, self._journal = header, fight, Journal(self._journal.path)
        return True

    def close(self) -> None:
        """Let go of the files."""
