"""Provides `mend`, which changes an earlier step and plays every later one again."""
