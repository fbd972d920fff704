"""Taking one of a poster's numbered entries with a single key, as after `tune`."""

from collections.abc import Sequence

from vaelora_tracker.session.simulate_verb import Menu
from vaelora_tracker.tui.runner import Runner


class Menus:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._menu: Menu | None = None

    def post(self, poster: Sequence[str]) -> None:
        self._menu = poster if isinstance(poster, Menu) and poster.entries else None
        count = len(self._menu.entries) if self._menu else 0
        keys = " or ".join(map(str, range(1, count + 1))).replace(" or ", ", ", max(count - 2, 0))
        self._runner.post(poster, caption=["", f"Press {keys} to apply one."] if count else ())

    def take(self, key: str) -> bool:
        """Whether the key was an entry's number. Any key but those that scroll closes the menu."""
        runner, menu, self._menu = self._runner, self._menu, None
        numbers = [str(number + 1) for number in range(len(menu.entries))] if menu else []
        if not menu or key not in numbers or runner.prompt.value or runner.session.question:
            return False
        if runner.session.fight != menu.fight:
            runner.flash = "The fight has changed since, so nothing was applied. `tune` again."
            return True
        for line in menu.entries[numbers.index(key)]:
            if error := runner.submit(line).error:
                runner.flash = error
                break
        return True
