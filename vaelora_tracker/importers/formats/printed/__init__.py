"""Reads stat blocks as books print them, in Markdown or plain text."""
