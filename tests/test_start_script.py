import signal
from unittest.mock import Mock

import pytest

from scripts import environment


def test_on_windows_ctrl_c_is_left_to_the_app(monkeypatch):
    def app(command):
        signal.raise_signal(signal.SIGINT)
        return 3

    monkeypatch.setattr(environment, "os", Mock())
    monkeypatch.setattr(environment, "subprocess", Mock(call=app))
    environment.os.name = "nt"
    before = signal.getsignal(signal.SIGINT)
    try:
        with pytest.raises((SystemExit, KeyboardInterrupt)) as ending:
            environment.become(["vaelora"])
    finally:
        signal.signal(signal.SIGINT, before)
    assert ending.value.args == (3,)
