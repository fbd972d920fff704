"""Which view is in front, and which save is open."""

from collections.abc import Callable

from vaelora_tracker.players.web.sharing import Sharing
from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.session import Session
from vaelora_tracker.settings.config import Settings
from vaelora_tracker.tui.desk import Desk
from vaelora_tracker.tui.view import View


class Shell:
    def __init__(
        self,
        settings: Settings,
        *,
        remember: bool = True,
        banner: str = "",
        after_step: Callable[[Session], None] | None = None,
    ) -> None:
        self.settings = settings
        self.remember = remember
        self.banner = banner
        self.after_step = after_step
        self.sharing = Sharing()
        self.desk: Desk | None = None
        self.dialog: View | None = None
        self.is_done = False
        self.wake: Callable[[], object] = lambda: None
        """Asks for a `tick` soon. Any thread may call it."""

    @property
    def view(self) -> View:
        view = self.dialog or self.desk
        assert view is not None
        return view

    def sit_down(self, save: Save) -> None:
        """Play this save, in place of the one that is open."""
        desk = Desk(self, save)
        self.sharing.follow(desk.session)
        if self.desk:
            self.desk.close()
        self.desk, self.dialog = desk, None

    def dismiss(self) -> None:
        """Close the dialog. With no fight behind it, that ends the app."""
        if self.desk:
            self.dialog = None
        else:
            self.is_done = True

    def quit(self) -> None:
        if self.desk:
            self.dialog = None
            self.desk.quit()
        else:
            self.is_done = True

    def close(self) -> None:
        self.sharing.close()
        if self.desk:
            self.desk.close()
