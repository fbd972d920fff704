"""Saves, the content library and settings."""
