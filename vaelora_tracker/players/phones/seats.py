"""Which phone plays which character. It is kept on disk, so that seats outlast a restart."""

import json
from pathlib import Path

from vaelora_tracker.engine.text import fold
from vaelora_tracker.players.phones.messages import Phone
from vaelora_tracker.players.private_file import keep_privately
from vaelora_tracker.storage.settings import folders


def _file() -> Path:
    return folders.data() / "players-seats.json"


class Seats:
    """A seat goes by its character's name, so that it follows the party from save to save."""

    def __init__(self) -> None:
        self.names: dict[Phone, str] = {}
        try:
            kept = json.loads(_file().read_bytes())
            self.names = {phone: name for phone, name in kept.items() if isinstance(name, str)}
        except (OSError, ValueError, AttributeError):
            pass  # The players ask again.

    def holder(self, name: str) -> Phone | None:
        return next((phone for phone, own in self.names.items() if fold(own) == fold(name)), None)

    def give(self, phone: Phone, name: str) -> None:
        """Seat the phone. Any other phone loses that character."""
        others = {one: own for one, own in self.names.items() if fold(own) != fold(name)}
        self._keep({**others, phone: name})

    def revoke(self, *phones: Phone) -> None:
        self._keep({phone: name for phone, name in self.names.items() if phone not in phones})

    def _keep(self, names: dict[Phone, str]) -> None:
        if names != self.names:
            keep_privately(_file(), names, "The seats")
            self.names = names
