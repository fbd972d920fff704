"""Taking one of a poster's numbered entries with a single key, as after `tune`."""

from collections.abc import Sequence

from vaelora_tracker.engine.text import listed
from vaelora_tracker.session.simulate_verb import Menu
from vaelora_tracker.tui.runner import Runner


class Menus:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._fight: object = None
        self._entries: dict[str, Sequence[str]] = {}

    def post(self, poster: Sequence[str]) -> None:
        self._fight = poster.fight if isinstance(poster, Menu) else None
        entries = poster.entries if isinstance(poster, Menu) else ()
        self._entries = {str(number): lines for number, lines in enumerate(entries, 1)}
        keys = f"Press {listed(list(self._entries), 'or')} to apply one" if entries else ""
        self._runner.post(poster, ["", f"{keys}."] if keys else (), keys)

    def take(self, key: str) -> bool:
        """Whether the key was an entry's number. Any key but those that scroll closes the menu."""
        runner, lines, self._entries = self._runner, self._entries.get(key), {}
        if not lines or runner.prompt.value or runner.session.question:
            return False
        if runner.session.fight != self._fight:
            runner.flash = "The fight has changed since, so nothing was applied. `tune` again."
            return True
        for line in lines:
            if error := runner.submit(line).error:
                runner.flash = error
                break
        return True
