"""Holds the history of a save: a tree of steps, one JSON line each, decoded only when needed."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage.disk.records import given, plain, validated
from vaelora_tracker.storage.disk.schemas import LARGEST
from vaelora_tracker.storage.saves import migrations
from vaelora_tracker.storage.saves.journal_file import JournalFile
from vaelora_tracker.storage.saves.steps import JournalStep

_LINKS = re.compile(rb'\{"id":([1-9][0-9]{0,11}),(?:"parent":([0-9]{1,12}),)?"line":')
"""How our lines begin, which is enough to follow the history without decoding it."""


def _fields(value: Any) -> Any:
    return given(value) if isinstance(value, Struct) else plain(value)


def _encode(step: JournalStep) -> bytes:
    text = json.dumps(step, default=_fields, ensure_ascii=False, separators=(",", ":"))
    return text.encode("utf-8", "replace")


class Journal:
    def __init__(
        self,
        file: JournalFile | None,
        ruleset: Ruleset[Any],
        on_gap: Callable[[], None],
        lines: bytes = b"",
    ) -> None:
        """Open the history. `on_gap` is called when reading comes to a damaged or missing step.

        A journal without a file starts with these lines.
        """
        self.file = file
        self._ruleset = ruleset
        self._on_gap = on_gap
        self._unread = (
            file.earlier_lines() if file else filter(bytes.strip, lines.split(b"\n")[::-1])
        )
        self._parents: dict[int, int] = {}
        self._lines: dict[int, bytes] = {}
        self._steps: dict[int, JournalStep] = {}
        self._way: tuple[int, dict[int, int]] = 0, {}
        """A tip, and for each step known to lead to it, the next one."""
        self.is_torn = False
        """It ends in something that is not a step."""
        self.last = 0
        for line in self._unread:
            if last := self._decode(line):
                self._keep(last)
                self.last = last.id
                break
            self._index(line)
            self.is_torn = True

    def _decode(self, line: bytes) -> JournalStep | None:
        try:
            data = migrations.step(self._ruleset, json.loads(line))
            step: JournalStep = validated(JournalStep, data, "", ours=True)
        except (ValueError, RecursionError, Refusal):
            return None
        return step if 0 <= step.parent < step.id <= LARGEST else None

    def _keep(self, step: JournalStep) -> None:
        self._parents[step.id], self._steps[step.id] = step.parent, step

    def _index(self, line: bytes) -> None:
        if found := _LINKS.match(line):
            number, parent = int(found[1]), int(found[2] or 0)
            if parent < number and number not in self._parents:
                self._parents[number], self._lines[number] = parent, line
        elif b"{" in line[:8] and (step := self._decode(line)) and step.id not in self._parents:
            self._keep(step)

    def _parent_of(self, number: int) -> int | None:
        while number not in self._parents and (line := next(self._unread, None)):
            self._index(line)
        return self._parents.get(number)

    @property
    def highest(self) -> int:
        """The highest number seen so far, which no new step may take."""
        return max(self._parents, default=0)

    def get(self, number: int) -> JournalStep | None:
        parent = self._parent_of(number)
        if line := self._lines.pop(number, None):
            step = self._decode(line)
            if step and (step.id, step.parent) == (number, parent):
                self._steps[number] = step
        return self._steps.get(number)

    def latest_up_to(self, number: int) -> JournalStep | None:
        """Return the step of this number, or failing that the nearest below it."""
        if not number:
            return None
        self._parent_of(number)
        return self.get(max((other for other in self._parents if other <= number), default=0))

    def append(self, step: JournalStep) -> None:
        if self.file:
            self.file.add(_encode(step))
        self._keep(step)

    def whole(self) -> bytes:
        """Return every line, for a copy."""
        if self.file:
            return self.file.whole()
        return b"".join(_encode(step) + b"\n" for step in self._steps.values())

    def back_from(self, number: int) -> Iterator[JournalStep]:
        """Yield this step and those that led to it, newest first, leaving out any that is lost."""
        while number:
            if step := self.get(number):
                yield step
            else:
                self._on_gap()
            parent = self._parents.get(number)
            if parent is None:
                # Its link is lost with it; most often a step follows the one written before.
                parent = max((other for other in self._parents if other < number), default=0)
            number = parent

    def after(self, number: int, tip: int) -> int | None:
        """Return the step that follows this one on the way to `tip`, if it is on that way."""
        if self._way[0] != tip:
            self._way = tip, {}
        following = self._way[1]
        child = next(reversed(following), tip)
        while child > number and (parent := self._parent_of(child)) is not None:
            following[parent] = child
            child = parent
        return following.get(number)
