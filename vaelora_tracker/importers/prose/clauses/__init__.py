"""Holds the clauses that the reader knows: each a pattern, and what it adds to a draft."""
