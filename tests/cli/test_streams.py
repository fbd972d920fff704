"""Closed and broken streams, as `>&-` and `| head` leave them."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
VAELORA = (sys.executable, "-m", "vaelora_tracker")


def shell(arguments, **streams):
    command = ["sh", "-c", f'exec "$@" {arguments}', "sh", *VAELORA]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    return subprocess.run(command, stdin=subprocess.DEVNULL, text=True, timeout=60, **streams)


@pytest.mark.parametrize("command", ["roll 3d6", "--version", "list --json"])
def test_a_closed_output_is_as_good_as_none(command):
    done = shell(f"{command} >&- <&-")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_refusal_never_goes_to_the_output_instead():
    done = shell("roll d0 2>&-")
    assert (done.returncode, done.stdout) == (1, "")


@pytest.mark.parametrize("command", ["roll 3d6", "--help", "roll d0 2>&1"])
def test_a_reader_that_has_gone_needs_no_message(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = shell(command, stdout=writer)
    os.close(writer)
    assert done.returncode in (0, 1) and done.stderr == ""
