"""The append-only history beside a save: one JSON line a step."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from vaelora_tracker.storage.records import plain, validated
from vaelora_tracker.storage.steps import Step


class Journal:
    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._steps: dict[int, Step] = {}
        if path and path.exists():
            for line in path.read_bytes().splitlines():
                step = validated(Step, json.loads(line), str(path))
                self._steps[step.id] = step

    def append(self, step: Step) -> None:
        self._steps[step.id] = step
        if self.path:
            with self.path.open("ab") as file:
                file.write(json.dumps(plain(step)).encode("utf-8") + b"\n")
                file.flush()
                os.fsync(file.fileno())

    def back_from(self, last: int) -> Iterator[Step]:
        """This step and those that led to it, newest first."""
        while step := self._steps.get(last):
            yield step
            last = step.parent
