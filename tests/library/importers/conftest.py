import pytest

from tests.gm import shipped_library
from vaelora_tracker import systems
from vaelora_tracker.library.importers.recognise import Source


@pytest.fixture
def read(tmp_path):
    """Read a file with this content, whose name gives nothing away."""

    def read(content, ruleset="vaelora", name="file.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
        return Source(path).read(systems.load(ruleset).ruleset, shipped_library(ruleset))

    return read
