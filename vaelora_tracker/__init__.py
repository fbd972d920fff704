"""A terminal combat tracker. Every module here is private: see docs/compatibility.md."""

__version__ = "1.1.0"
