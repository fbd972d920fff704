"""Making sure that what was written outlasts a power cut."""

import os
import sys
from contextlib import suppress


def sync(handle: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's own cache. Network and FAT drives refuse this one.
        with suppress(OSError):
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)
