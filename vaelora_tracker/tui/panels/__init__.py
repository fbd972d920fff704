"""The parts of the screen, one widget a file. Each is given values, and posts messages."""
