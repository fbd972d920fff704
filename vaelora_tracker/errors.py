"""The one error that users see."""


class Refusal(Exception):
    """Input that is not accepted. The message names the cause, and nothing has changed."""
