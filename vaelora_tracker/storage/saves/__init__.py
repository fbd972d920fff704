"""Keeps saves on disk: the snapshot, the journal, backups and hand edits."""
