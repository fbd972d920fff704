import os
import shutil
import signal
import sys
import time
from functools import partial
from itertools import count
from random import Random

import pytest

from tests.disks import PARTY, backups_of, lines, played, resumed
from tests.gm import shipped_library
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves import catalog, managing
from vaelora_tracker.storage.saves.save import Save

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]
KILLS = 200


def injuries(save):
    return save.fight[1].injuries


def play_until_killed(path, pipe):
    """Two Injuries forward and one back, reporting the state after each command."""
    os.write(pipe, b"ready\n")
    session = Session(Save.open(path), library=shipped_library("vaelora"))
    for number in count():
        reply = session.submit("undo" if number % 3 == 2 else "d ana 1")
        if reply.error or session.save.problem:
            return
        os.write(pipe, b"%d\n" % injuries(session.save))


def killed(path, wanted, pause):
    """What a process had acknowledged when it was killed, a pause after this many lines."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            play_until_killed(path, writing)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        heard = [pipe.readline() for _ in range(1 + wanted)]
        time.sleep(pause)
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        return [int(line) for line in (*heard[1:], *pipe)]


def is_killed_in(action, calls):
    """Run the action in a process that dies just before its nth change to a folder."""
    if not (child := os.fork()):
        left = count(calls, -1)

        def hook(event, _):
            if event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir") and not next(left):
                os._exit(9)

        try:
            sys.addaudithook(hook)
            action()
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9


@pytest.mark.parametrize("verb", ["delete", "restore"])
def test_a_kill_inside_delete_or_restore_never_parts_a_save_from_its_journal(home, verb):
    for calls in count():
        shutil.rmtree(home, ignore_errors=True)
        played(path := catalog.path_for("Ford"))
        if verb == "restore":
            managing.delete(path)
            (path,) = managing.binned()
        is_killed = is_killed_in(partial(getattr(managing, verb), path), calls)
        copies = [*catalog.newest_first(), *managing.binned()]
        assert copies
        for copy in copies:
            assert lines(resumed(copy, read_only=True)) == PARTY.split("; ")
            assert backups_of(copy, "auto")
        if not is_killed:
            break
    assert (calls > 5, len(copies)) == (True, 1)


def test_a_save_killed_at_any_moment_opens_with_every_acknowledged_command(path):
    played(path, PARTY)
    shipped_library("vaelora")
    random, standing = Random(1), 0
    for _ in range(KILLS):
        acknowledged = killed(path, random.randrange(4), random.uniform(0, 0.006))
        last = acknowledged[-1] if acknowledged else standing
        in_flight = last + (-1 if len(acknowledged) % 3 == 2 else 1)
        save = Save.open(path)
        standing = injuries(save)
        assert standing in (last, in_flight)
        save.close()

    save = Save.open(path)
    assert [step.line for step in save.history()].count("d ana 1") == standing > KILLS / 2
    for _ in range(standing):
        save.undo()
    assert injuries(save) == 0
