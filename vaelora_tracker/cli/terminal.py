"""Tells whether there is a terminal to draw on."""

import sys


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdout and sys.stdin.isatty() and sys.stdout.isatty())
