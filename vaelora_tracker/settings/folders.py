"""Where files live."""

import os
from pathlib import Path

_APP = "vaelora"
_PACKAGE = Path(__file__).resolve().parent.parent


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


def shipped(folder: str) -> Path:
    """`content` or `saves`: inside the package in a wheel, beside it in a checkout."""
    packaged = _PACKAGE / "shipped" / folder
    return packaged if packaged.is_dir() else _PACKAGE.parent / folder
