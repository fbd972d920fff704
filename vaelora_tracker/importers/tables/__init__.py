"""Reads creatures and gear from a table, whichever kind of file held it."""
