"""The content library: its format, loading and checking it, and keeping entries in it."""
