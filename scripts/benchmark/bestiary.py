"""Timing the keys of `add` with a large library."""

import time
from random import Random

from vaelora_tracker.engine.library import Creature, Library
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves.save import Save

_SOUNDS = ("bo", "ne", "ja", "ck", "al", "mar", "row", "gri", "ve", "th", "or", "un", "sk", "el")
_LINES = ("add marrow grive", "add 2 zombie lord")
"""One that many names start like, and one that none does."""


def session_with(creatures: int) -> Session:
    random = Random(1)

    def word() -> str:
        return "".join(random.choices(_SOUNDS, k=4)).title()

    sheet = {"dr": "3", "note": "Lurks in the reeds", "traits": "Pack"}
    entries = [Creature(name=f"{word()} {word()}", sheet=sheet) for _ in range(creatures)]
    library = Library(("creature", entry) for entry in entries)
    return Session(Save.create(None, "vaelora"), library=library)


def key_of_add(session: Session) -> float:
    """Seconds for a key's preview and completion, averaged over the names as they are typed."""
    typed = [line[:end] for line in _LINES for end in range(len("add "), len(line) + 1)]
    since = time.process_time()
    for line in typed:
        session.preview(line)
        session.complete(line)
    return (time.process_time() - since) / len(typed)
