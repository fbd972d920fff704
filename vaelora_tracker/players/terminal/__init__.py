"""The players' view, drawn in a terminal."""
