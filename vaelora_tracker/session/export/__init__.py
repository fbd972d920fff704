"""Writes a save's fights out for campaign notes, spreadsheets and wikis."""
