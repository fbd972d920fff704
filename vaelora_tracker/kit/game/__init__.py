"""The rules of any game that is declared in a file. docs/games.md describes the format."""
