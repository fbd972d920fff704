"""Holds the session, the one door to a fight: it submits, previews and completes lines."""
