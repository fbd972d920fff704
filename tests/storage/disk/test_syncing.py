import sys
from unittest.mock import Mock

import pytest

from vaelora_tracker.storage.disk import files


@pytest.mark.parametrize("is_refused", [False, True])
def test_macos_flushes_the_drive_s_cache_where_the_drive_allows_it(monkeypatch, is_refused):
    fcntl = Mock(F_FULLFSYNC=51, fcntl=Mock(side_effect=OSError if is_refused else None))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(files, "sys", Mock(platform="darwin"))
    monkeypatch.setattr(files, "os", Mock())
    files.sync(7)
    fcntl.fcntl.assert_called_once_with(7, 51)
    assert files.os.fsync.called == is_refused
