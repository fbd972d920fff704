"""`mend`: changing an earlier step, and playing every later one again."""
