"""The clauses that the reader knows: each is a pattern, and what it adds to a draft."""
