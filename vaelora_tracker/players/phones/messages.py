"""All that passes between a phone and the app. The fields are the allow-list, both ways."""

from hashlib import sha256
from typing import Literal

from msgspec import Struct

from vaelora_tracker.players.rolls import PublicRoll

Phone = str
"""The digest of a phone's secret. The secret itself goes no further than the server."""


def phone_of(secret: str) -> Phone:
    return sha256(secret.encode("ascii")).hexdigest()


class Tap(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a player pressed. It points into their panel, and never holds a command."""

    do: Literal["join", "leave", "answer", "propose", "withdraw", "change", "react", "pass"]
    token: str = ""
    """The token of the panel that they were looking at."""
    name: str = ""
    choice: int | None = None
    """The place of an option, a move, an offer or a sent answer."""
    picks: tuple[int, ...] = ()
    """Places among the move's targets, or among the options of a question that takes several."""
    number: int | None = None
    """What the dice showed. An answer with no number and no option is "roll for me"."""


class Button(Struct, frozen=True, kw_only=True):
    label: str
    detail: str = ""
    targets: tuple["Button", ...] = ()
    """If there are any, the player picks among them next."""
    most: int = 1
    """How many of the targets they may pick."""


class PublicQuestion(Struct, frozen=True, kw_only=True):
    about: str = ""
    text: str
    facing: str = ""
    """What is at stake for the player, such as the harm that they face."""
    hint: str = ""
    options: tuple[Button, ...] = ()
    many: bool = False
    """The player may pick several of the options."""
    low: int = 0
    high: int = 0
    """Without options, the answer is a number from `low` to `high`."""
    rolls: bool = False
    """The app can roll it for them."""
    is_mend: bool = False
    """It was answered already, and a new answer asks the GM for a mend."""


class SentAnswer(Struct, frozen=True, kw_only=True):
    """One of the player's answers, shown for as long as it is part of the fight."""

    text: str
    roll: PublicRoll | None = None
    """What "roll for me" came to."""
    change: Literal["", "retract", "mend"] = ""
    """How they may change it: at once while its step is open, and through the GM afterwards."""


class SeatPanel(Struct, frozen=True, kw_only=True):
    """One phone's own part of the page."""

    characters: tuple[str, ...] = ()
    """Those whom a phone without a seat may ask for."""
    name: str = ""
    code: str = ""
    """Shown while they wait to be admitted, and to the GM, who can then ask whose phone it is."""
    token: str = ""
    """Changes whenever a tap would mean something else, which is how a late one is known."""
    question: PublicQuestion | None = None
    offers: tuple[Button, ...] = ()
    """The reactions and other triggered powers that wait for them."""
    moves: tuple[Button, ...] = ()
    proposed: str = ""
    notice: str = ""
    sent: tuple[SentAnswer, ...] = ()
    """Their answers to the latest command that asked them, in the order given."""
