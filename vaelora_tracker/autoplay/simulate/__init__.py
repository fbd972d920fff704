"""Playing an encounter many times through the real rules, to see how dangerous it is."""
