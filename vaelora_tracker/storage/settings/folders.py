"""Says where the user's files live."""

import os
from pathlib import Path

from vaelora_tracker.shipped_files import shipped as shipped

_APP = "vaelora"


def _home() -> Path | None:
    home = os.environ.get("VAELORA_HOME")
    return Path(home).expanduser().absolute() if home else None


def data() -> Path:
    if home := _home():
        return home
    from platformdirs import user_data_path

    return user_data_path(_APP, appauthor=False)


def config_file() -> Path:
    if home := _home():
        return home / "config.toml"
    from platformdirs import user_config_path

    return user_config_path(_APP, appauthor=False) / "config.toml"


def saves() -> Path:
    return data() / "saves"


def content() -> Path:
    return data() / "content"
