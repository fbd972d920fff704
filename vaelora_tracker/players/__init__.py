"""The players' view, in a terminal and a browser."""
