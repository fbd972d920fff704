"""Stores saves and settings, and handles the files that hold them."""
