"""The GM's screen, a Textual app. It passes lines to the session and draws, and knows no rule."""
