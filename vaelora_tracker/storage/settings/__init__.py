"""The user's settings, and the folders that hold their files."""
