"""Notation, rolling and exact odds. Standard library only, so that `vaelora roll` is quick."""
