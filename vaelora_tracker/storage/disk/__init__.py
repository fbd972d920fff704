"""Reads and writes files and plain data, for the saves, the library and the settings."""
