"""Keeping the link and the seats where other users of this machine cannot read them."""

import json
import os
from pathlib import Path

from vaelora_tracker.errors import Unavailable


def keep_privately(path: Path, data: object, what: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            json.dump(data, file)
    except OSError as error:
        raise Unavailable(f"{what} cannot be kept in {path}: {error.strerror}.") from None
