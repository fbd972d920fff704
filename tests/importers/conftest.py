import pytest

from tests.gm import shipped_library
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.recognise import Source
from vaelora_tracker.storage import games


@pytest.fixture
def read(tmp_path):
    """Read a file with this content, whose name gives nothing away."""

    def read(content, ruleset="vaelora", name="file.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
        return Source(path).read(games.load(ruleset).ruleset, shipped_library(ruleset))

    return read


@pytest.fixture
def blocks_in(read, monkeypatch):
    """The stat blocks in a file, as its format hands them to the reader that all formats share."""
    seen, make = [], stat_blocks.creature

    def noting(reading, block, *more):
        seen.append(block)
        return make(reading, block, *more)

    def blocks_in(content):
        seen.clear()
        read(content, "vala")
        return list(seen)

    monkeypatch.setattr(stat_blocks, "creature", noting)
    return blocks_in
