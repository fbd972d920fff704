"""A save's fights, written out for campaign notes, spreadsheets and wikis."""
