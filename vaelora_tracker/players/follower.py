"""Keeping the view up to date with a save on disk, without a lock."""

import time
from pathlib import Path

from vaelora_tracker.engine.records import replace
from vaelora_tracker.errors import Refusal
from vaelora_tracker.players.past import RecentSteps
from vaelora_tracker.players.view import View, view_of
from vaelora_tracker.storage.saves.rescue import unsaved_flag
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import crashes

PAUSE = 0.01
"""Seconds between polls. A poll uses only `stat`, which works on every system and file share."""
_RETRY = 0.5


class Follower:
    def __init__(self, path: Path) -> None:
        self.path = path
        """May be changed, from any thread."""
        self.view = View(stale=True)
        self._save: Save | None = None
        self._past = RecentSteps()
        self._stamp: object = ()
        self._tried = 0.0
        self._has_reported = False

    def poll(self) -> bool:
        """Catch up, and return whether the view has changed.

        While the save cannot be read, or the GM's app cannot write it, the last view stays, stale.
        """
        path = self.path
        is_behind = unsaved_flag(path).exists()
        try:
            stat = path.stat()
            stamp = (path, is_behind, stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size)
        except OSError:
            stamp = None
        now = time.monotonic()
        if stamp == self._stamp and not (self.view.stale and now > self._tried + _RETRY):
            return False
        self._stamp, self._tried = stamp, now
        old, new = self.view, None if is_behind and self._save else self._read(path)
        self.view = new if new and not is_behind else replace(new or old, stale=True)
        return self.view != old

    def _read(self, path: Path) -> View | None:
        try:
            if self._save and self._save.path == path:
                self._save.refresh()
            else:
                self.close()
                self._save, self._past = Save.open(path, read_only=True), RecentSteps()
            return view_of(self._save, self._past)
        except (Refusal, OSError):
            pass  # The reason may quote the file, secrets and all.
        except Exception:
            if not self._has_reported:
                self._has_reported = True
                crashes.report("the players' view")
        self.close()
        return None

    def close(self) -> None:
        if self._save:
            self._save.close()
        self._save = None
