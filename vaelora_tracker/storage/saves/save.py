"""An open save holds the fight and its history, and keeps both on disk."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import SystemRandom
from typing import Any

from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Illegal, Refusal, Unavailable
from vaelora_tracker.storage import games
from vaelora_tracker.storage.disk.files import reason, replace_file
from vaelora_tracker.storage.disk.names import name_of
from vaelora_tracker.storage.disk.records import plain, validated
from vaelora_tracker.storage.saves import (
    backups,
    coherence,
    growth,
    opening,
    rescue,
    sittings,
    snapshot,
    steps,
)
from vaelora_tracker.storage.saves.history import Mending, Played, as_mended, journal_step
from vaelora_tracker.storage.saves.journal import Journal
from vaelora_tracker.storage.saves.journal_file import JournalFile
from vaelora_tracker.storage.saves.migrations import FORMAT
from vaelora_tracker.storage.saves.refusals import TooNew
from vaelora_tracker.storage.saves.save_file import NotSaved, SaveFile, journal_of
from vaelora_tracker.storage.saves.snapshot import Header, Snapshot
from vaelora_tracker.storage.saves.step_record import StepRecord
from vaelora_tracker.storage.saves.steps import JournalStep, StoryStep
from vaelora_tracker.storage.settings import folders


def rescued_path(save: Path) -> Path:
    """Return a free place among the user's saves for what was rescued of this one."""
    words = ("rescued" if number == 1 else f"rescued {number}" for number in count(1))
    paths = (folders.saves() / f"{save.stem} ({word}).toml" for word in words)
    return next(path for path in paths if not os.path.lexists(path))


class Save:
    def __init__(self, header: Header, fight: Fight[Any]) -> None:
        """Hold a fight that is not stored. `create` and `open` give it a file."""
        self.header = header
        self.fight = fight
        self.system = snapshot.system_of(header)
        self.read_only = False
        self.problem = ""
        """Why the fight on disk is behind; empty when all is saved."""
        self.notices: list[str] = []
        """What the GM should hear about this save. The session takes them."""
        self._file: SaveFile | None = None
        self._journal = Journal(None, self.system.ruleset, self._tell_gap)
        self._rescue: rescue.Rescue | None = None
        self._mark = sittings.new_mark()
        self._writer = snapshot.Writer()
        self._stored: tuple[Header, Fight[Any]] | None = None
        self._has_told_gap = False
        self._is_closed = False

    @property
    def path(self) -> Path | None:
        """None for a fight that is not stored."""
        return self._file.named if self._file else None

    @property
    def rescue_copy(self) -> Path | None:
        """Where the play is kept while the save itself cannot be written, if anywhere."""
        return self._rescue.copy if self._rescue else None

    @classmethod
    def create(
        cls,
        path: Path | None,
        ruleset: str,
        *,
        seed: int | None = None,
        fight: Fight[Any] | None = None,
    ) -> "Save":
        """Make a new save. It never overwrites."""
        seed = SystemRandom().getrandbits(48) if seed is None else seed
        fight = fight or Fight(title=printable(name_of(path.stem)) if path else "")
        save = cls(Header(format=FORMAT, ruleset=ruleset, seed=seed), fight)
        save.header = replace(save.header, game=save.system.ruleset.source)
        if path:
            save.save_as(path)
        return save

    @classmethod
    def open(cls, path: Path, *, read_only: bool = False) -> "Save":
        """Open a save. A read-only one takes no lock, and refuses every change."""
        file = SaveFile(path)
        # Read before locking, so that a file that is no save gets no lock file beside it.
        content, found = file.read()
        save = cls(found.header, found.fight)
        save.read_only = read_only
        file.accept(content, found.backup_kind)
        if not read_only:
            file.lock.take()
            try:
                if file.outside_version() is not None:
                    content, found = file.read()
            except Refusal:
                file.close()
                raise
        save._take(file, content, found)
        save.offer_rescue_copy()
        return save

    def offer_rescue_copy(self) -> None:
        if self.path and (copy := rescue.waiting(self.path)):
            self.notices.append(opening.rescue_notice(copy, read_only=self.read_only))

    def _take(self, file: SaveFile, content: bytes, found: Snapshot) -> None:
        """Go on from this version of the file, or from its journal's end if that is later."""
        file.accept(content, found.backup_kind)
        header, notices = found.header, opening.snapshot_notices(file, found)
        self.system = snapshot.system_of(header)
        self._use(file)
        if opening.is_foreign(header, self._journal):
            self._use(file, is_foreign=True)
            kept = None
            with suppress(OSError):
                kept = None if self.read_only else file.set_aside(file.journal)
            notices.append(opening.foreign_notice(file, kept))
        elif not self.read_only:
            notices += opening.journal_notices(file, header, self._journal)
            self._has_told_gap = opening.gap_notice(file) in notices
        count = max(header.count, header.step, header.tip, self._journal.highest)
        header = replace(header, count=count)
        if not (self._journal.last or self.read_only):
            header = replace(header, step=0, tip=0, sittings="")
        header = replace(header, game=self.system.ruleset.source)
        if not self.read_only and (notice := games.notice(self.system.ruleset)):
            notices.append(notice)
        self._stored, self.problem = (header, found.fight), ""
        self._writer = snapshot.Writer(None if self.read_only else found)
        ruleset = self.system.ruleset
        self.header, self.fight, news = opening.caught_up(
            ruleset, header, found.fight, self._journal
        )
        self.notices += [notice for notice in (*notices, *news) if notice not in self.notices]

    def _use(self, file: SaveFile, *, is_foreign: bool = False) -> None:
        """Go on with this file, which holds all that a rescue copy of ours did."""
        if self._journal.file:
            self._journal.file.close()
        self._file = file
        lines = JournalFile(file.journal, holds=not self.read_only, is_foreign=is_foreign)
        self._journal = Journal(lines, self.system.ruleset, self._tell_gap)
        if not self.read_only:
            if self._rescue:
                self._rescue.clear()
            self._rescue = rescue.Rescue(file.path)
            self._rescue.clear()

    def _tell_gap(self) -> None:
        if self._file and not self._has_told_gap:
            self._has_told_gap = True
            self.notices.append(opening.gap_notice(self._file))

    # Steps

    def _check_writable(self) -> None:
        if self.read_only:
            raise Illegal("This is a read-only view. `save as FILE` makes a copy to play on.")

    def reseed(self, seed: int) -> None:
        """Set the seed.

        It is stored with the next step, being no reason by itself to write the file.
        """
        was_behind = self._is_behind
        self.header = replace(self.header, seed=seed)
        if not was_behind:
            self._stored = self.header, self.fight

    def reserve(self) -> int:
        """Return the number of a new command, which seeds its dice and names its step."""
        self._check_writable()
        self.header = replace(self.header, count=self.header.count + 1)
        return self.header.count

    def commit(
        self,
        fight: Fight[Any],
        line: str,
        events: Sequence[Event],
        record: StepRecord | None = None,
        mending: Mending | None = None,
    ) -> JournalStep:
        self._check_writable()
        played = Played(fight, line, events, record)
        step = journal_step(self.header.count, self.header.step, self.fight, played, mending)
        step = replace(step, sitting=self._mark)
        growth.check_values(self.system.ruleset, self.fight, fight, step.changes)
        marks = sittings.with_step(self.header.sittings, step)
        header = replace(self.header, count=step.id, step=step.id, tip=step.id, sittings=marks)
        self._move(fight, header, step)
        return step

    def undo(self) -> JournalStep:
        step = self._step(self.header.step, "undo")
        fight = steps.apply(self.system.ruleset, self.fight, step, back=True)
        self._move(fight, replace(self.header, step=step.parent))
        return step

    def redo(self) -> JournalStep:
        step = self._step(self._journal.after(self.header.step, self.header.tip), "redo")
        fight = steps.apply(self.system.ruleset, self.fight, step, back=False)
        self._move(fight, replace(self.header, step=step.id))
        return step

    def _step(self, number: int | None, verb: str) -> JournalStep:
        self._check_writable()
        if not number:
            raise Illegal(f"There is nothing to {verb}.")
        step = self._journal.get(number)
        if step is None:
            raise Illegal(f"There is nothing more to {verb}: the journal is damaged at this step.")
        return step

    def history(self) -> Iterator[StoryStep]:
        """Yield the steps that led to the fight, as mended, newest first."""
        return as_mended(self._journal.back_from(self.header.step))

    def detached(self) -> "Save":
        """Return a read-only copy with its history, for another thread to read."""
        copy = Save(self.header, self.fight)
        copy.read_only = True
        copy._journal = Journal(None, self.system.ruleset, lambda: None, self._journal.whole())
        return copy

    def is_whole_since(self, step_id: int) -> bool:
        """Return whether no step is lost between this one and the fight as it stands."""
        number = self.header.step
        while number >= step_id and (step := self._journal.get(number)):
            number = step.parent
        return number < step_id

    @property
    def last_step(self) -> JournalStep | None:
        """What `undo` would take back."""
        return self._journal.get(self.header.step) if self.header.step else None

    def _move(self, fight: Fight[Any], header: Header, new: JournalStep | None = None) -> None:
        # Whatever could hit a bug comes before anything changes.
        content = growth.check_size(self._writer.write(header, fight)) if self._file else None
        if new:
            self._journal.append(new)
        self.fight, self.header = fight, header
        self._write(content)

    # The disk

    @property
    def _is_behind(self) -> bool:
        stored = self._stored
        return stored is None or stored[0] != self.header or stored[1] is not self.fight

    def _content(self) -> bytes:
        return self._writer.write(self.header, self.fight)

    def flush(self) -> None:
        """Write what is not on disk, or has been deleted. If that fails, `problem` says why."""
        if self._file and not self.read_only:
            if self._is_behind or not os.path.lexists(self._file.path):
                self._write(self._content())
            elif self.problem or (self.header.tip and not os.path.lexists(self._file.journal)):
                self._write(None)

    def _write(self, content: bytes | None) -> None:
        if self._file is None or self._rescue is None:
            return
        try:
            self._file.write(content, self._journal.file)
        except NotSaved as failure:
            self.problem = printable(str(failure))
            self._rescue.raise_flag()
            if content is not None and self._rescue.is_behind(content):
                self._rescue.write(content, self._journal.whole())
        else:
            if self.problem:
                self._rescue.clear()
            self._stored, self.problem = (self.header, self.fight), ""

    def refresh(self) -> bool:
        """Bring a read-only save up to date with its file, and return whether that had changed."""
        file = self._stored_file()
        if os.path.lexists(file.path) and file.outside_version() is None:
            return False
        content = snapshot.content_of(file.named)
        told = self.notices[:]
        self._take(file, content, snapshot.parse(content, file.named))
        # A view may look between a step's two writes, which is no news.
        self.notices = told
        return True

    def close(self) -> None:
        """Let go of the files, after a last try at whatever is not saved."""
        if self._file and not (self.read_only or self._is_closed):
            self.flush()
            if self.problem and not os.path.isdir(self._file.path.parent):  # noqa: PTH112
                self._rehouse(self._file)
            self._file.close()
            if self._rescue:
                self._rescue.close()
            if self.rescue_copy:
                self.notices.append(
                    f"The play is kept in the rescue copy {self.rescue_copy}, "
                    "which is offered when you next open this save."
                )
        if self._journal.file:
            self._journal.file.close()
        self._is_closed = True

    def _rehouse(self, file: SaveFile) -> None:
        """Save a fight whose folder has gone. Only ours is made again: a drive may come back."""
        if file.path.parent == folders.saves().resolve():
            self.retry()
            return
        with suppress(Refusal):
            self.save_as(rescued_path(file.path))
            self.notices.append(f"{file.path.parent} has gone. The fight is now in {self.path}.")

    def retitle(self, title: str) -> None:
        """Change the fight's title. That is no step, so `undo` leaves it."""
        self._check_writable()
        self._move(replace(self.fight, title=title), self.header)

    def adopt_game(self, text: str) -> None:
        """Play on by this version of the game's file, or refuse it if the fight does not fit."""
        self._check_writable()
        header = replace(self.header, game=text)
        system = snapshot.system_of(header)
        try:
            fight = validated(
                coherence.fight_type(system.ruleset), plain(self.fight), "the fight", ours=True
            )
            coherence.check(system.ruleset, fight)
            coherence.try_out(system.ruleset, fight, fight)
        except Refusal as refusal:
            raise Illegal(f"This save does not fit that version of the game: {refusal}") from None
        if self._file:
            self._back_up(self._content(), "upgraded")
        self.system = system
        self._move(fight, header)

    # Ways out when it is not saved

    def _stored_file(self) -> SaveFile:
        if self._file is None:
            raise Illegal("This fight is not stored. `save as FILE` stores it.")
        return self._file

    @property
    def is_changed_outside(self) -> bool:
        with suppress(Refusal):
            return self._stored_file().outside_version() is not None
        return False

    def retry(self) -> None:
        """Flush on the GM's word, which is enough to make a vanished folder again."""
        self._check_writable()
        with suppress(OSError):
            self._stored_file().path.parent.mkdir(parents=True, exist_ok=True)
        self.flush()
        if not self.problem:
            # This notices another program's change too.
            self._write(None)

    def save_as(self, path: Path) -> None:
        """Write the fight and its history to a new file, and go on there."""
        file = SaveFile(path)
        try:
            file.claim()
            try:
                if history := self._journal.whole():
                    replace_file(file.journal, history)
                file.write(growth.check_size(self._content()), None)
            except (OSError, NotSaved) as error:
                with suppress(OSError):
                    file.journal.unlink()
                raise Unavailable(f"{path} cannot be written: {reason(error)}.") from None
        except Refusal:
            file.close()
            raise
        if self._file:
            self._file.close()
        self.read_only = False
        self._use(file)
        self.header = replace(self.header, count=max(self.header.count, self._journal.highest))
        self._stored, self.problem = (self.header, self.fight), ""

    def reload(self) -> Path | None:
        """Take the version on disk. Returns the backup of the fight that it replaces, if any."""
        file = self._stored_file()
        content, found = file.read()
        if found.header.ruleset != self.header.ruleset:
            raise Illegal(f"{file.named} is now a {found.header.ruleset} save: open it afresh.")
        is_lost = not self.read_only and found.fight != self.fight
        kept = self._back_up(self._content(), "unsaved") if is_lost else None
        begun = self.header.count
        self._take(file, content, found)
        self.header = replace(self.header, count=max(self.header.count, begun))
        self._stored = self.header, self.fight
        return kept

    def overwrite(self) -> Path | None:
        """Write over another program's version. Returns the backup of that, if there was one."""
        self._check_writable()
        file, kept = self._stored_file(), None
        if (theirs := file.outside_version()) is not None:
            try:
                snapshot.parse(theirs, file.named)
            except Refusal as refusal:
                if isinstance(refusal, TooNew):
                    raise
            kept = self._back_up(theirs, "outside")
            file.accept(theirs, None)
            self._stored = None
        self.retry()
        return kept

    def waiting_rescue_copy(self) -> Path:
        self._check_writable()
        if (copy := rescue.waiting(self._stored_file().path)) is None:
            raise Illegal("No rescue copy of this save is waiting.")
        return copy

    def take_up_rescue_copy(self) -> Path:
        """Go on from the copy that an earlier sitting left. Returns this version's backup."""
        copy, file = self.waiting_rescue_copy(), self._stored_file()
        content, found = SaveFile(copy).read()
        self.retry()
        if self.problem:
            raise Unavailable(
                f'This save cannot be written: {self.problem}. `vaelora open "{copy}"` opens the '
                "rescue copy by itself."
            )
        kept = self._back_up(self._content(), "replaced")
        history = JournalFile(journal_of(copy), holds=False).whole()
        if self._journal.file:
            self._journal.file.close()
        try:
            # The copy goes last, so it is offered again after a kill between these.
            if os.path.lexists(file.journal):
                file.set_aside(file.journal)
            replace_file(file.journal, history)
            file.write(content, None)
        except (OSError, NotSaved) as error:
            raise Unavailable(f"{file.named} cannot be written: {reason(error)}.") from None
        self._take(file, content, found)
        rescue.remove(copy)
        return kept

    def _back_up(self, content: bytes, kind: backups.Kind) -> Path:
        try:
            return backups.keep(self._stored_file().path, content, kind)
        except OSError as error:
            raise Unavailable(
                f"The version that would be lost cannot be backed up: {reason(error)}. "
                "`save as FILE` keeps both."
            ) from None
