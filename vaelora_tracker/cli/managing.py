"""`rename`, `copy`, `delete` and `restore` manage the saves."""

from argparse import Namespace

from vaelora_tracker.engine.text import printable
from vaelora_tracker.session import manage_verb
from vaelora_tracker.storage.disk.names import name_of
from vaelora_tracker.storage.saves import catalog, managing


def _say(*lines: str) -> int:
    print("\n".join(map(printable, lines)))
    return 0


def rename(options: Namespace) -> int:
    return _say(manage_verb.rename(catalog.find(options.save), options.name))


def copy(options: Namespace) -> int:
    return _say(manage_verb.copy(catalog.find(options.save), options.name))


def delete(options: Namespace) -> int:
    path = catalog.find(options.save)
    way_back = f'`vaelora restore "{name_of(path.stem)}"` brings it back.'
    return _say(f"{manage_verb.delete(path)} {way_back}")


def restore(options: Namespace) -> int:
    if options.name is not None:
        return _say(manage_verb.restore(managing.find_in_bin(options.name)))
    if not (saves := managing.in_bin()):
        return _say("The bin is empty.")
    lines = (f"{save.name}: {save.summary}" for save in saves)
    return _say(*lines, f"To be rid of these for good, delete {managing.bin_folder()}")
