"""Disks that fail for real, as far as a test can arrange it, and hands that edit files."""

import os
from contextlib import contextmanager

import pytest

from tests.gm import GM
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves.save import Save

PARTY = "add Ana pc init=3 health=9; add Bo pc init=2 health=9"
NOBODY = 65534


@contextmanager
def full_disk(room=0):
    """The kernel takes this many bytes of a file, and fails the write that goes past them."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(folder):
    """Permissions do not bind root, so root goes as nobody meanwhile."""
    if not hasattr(os, "setresuid"):
        pytest.skip("needs to change its user")
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path in modes:
        path.chmod(0o555 if path.is_dir() else 0o444)
    is_root = os.geteuid() == 0
    if is_root:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        if is_root:
            os.setresuid(0, 0, 0)
        for path, mode in modes.items():
            path.chmod(mode)


def journal_of(path):
    return path.with_name(f"{path.name}.journal")


def backups_of(path, kind):
    return sorted(path.with_name(f"{path.name}.backups").glob(f"*-{kind}.bak"))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text, text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def played(path, script=PARTY, **options):
    """A save that was played and closed."""
    gm = GM(script, path=path, **options)
    gm.session.save.close()
    return gm


def resumed(path, **options):
    gm = GM()
    gm.session = Session(Save.open(path, **options))
    return gm


def lines(gm):
    """The history, oldest first."""
    return [step.line for step in gm.session.save.history()][::-1]


def notices(gm):
    return " ".join(gm.session.take_notices())


def cut_to(now, then):
    """`now`, without the keys that later releases have added."""
    if isinstance(then, dict):
        return {key: cut_to(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [cut_to(*pair) for pair in zip(now, then, strict=True)]
    return now
