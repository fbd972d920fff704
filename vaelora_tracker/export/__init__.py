"""A save's fights, written out for campaign notes and spreadsheets."""
