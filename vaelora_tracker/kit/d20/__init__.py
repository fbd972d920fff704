"""The rules of SRD 5.1 that the d20 games share. Each game is a small layer on these."""
