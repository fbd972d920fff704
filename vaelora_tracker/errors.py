"""The errors that users see. A refusal names its cause, and nothing has changed."""


class Refusal(Exception):
    """Input that is not accepted. Raise one of the kinds below."""


class Malformed(Refusal):
    """It cannot be read: a word is missing or left over, or a value has the wrong form."""


class Unknown(Refusal):
    """It names someone or something that does not exist."""


class Ambiguous(Refusal):
    """It could mean more than one thing. The message offers each."""


class OverLimit(Refusal):
    """It is past a stated limit of size or work."""


class Illegal(Refusal):
    """It is understood, but makes no sense as things stand, such as `next` before `start`."""


class Unavailable(Refusal):
    """The computer will not do it: a file cannot be read or written, or a port is taken."""
