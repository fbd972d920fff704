"""Holds the user's settings, and knows the folders of their files."""
