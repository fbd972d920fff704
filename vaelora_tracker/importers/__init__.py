"""Reads the files that GMs bring: notes, spreadsheets, and other tools' exports."""
