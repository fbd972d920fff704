"""A terminal combat tracker. Every module here is private: see docs/cli.md."""

__version__ = "2.0.0"
