"""The GM's screen. It dispatches and draws, and knows no rule.

Textual owns the terminal, and one widget shows a list of lines. Everything else is plain objects
that take keys in order and return lines, so no key is ever lost to a change of focus.
"""
