"""The GM's side of `share play`: what phones send, what waits for a key, and who is waited for."""

from vaelora_tracker.players.phones.messages import Phone, Tap
from vaelora_tracker.players.web.sharing import Sharing
from vaelora_tracker.session.reply import Preview
from vaelora_tracker.storage.settings.config import Settings
from vaelora_tracker.tui.keys import key_label
from vaelora_tracker.tui.panels.guidance import Notice
from vaelora_tracker.tui.runner import Runner


class Phones:
    """Connects the room's phones to the screen. Nothing that a phone does touches the prompt."""

    def __init__(self, sharing: Sharing, runner: Runner, settings: Settings) -> None:
        self._sharing, self._runner = sharing, runner
        keys = {"takes it": key_label(settings, "take"), "declines": key_label(settings, "decline")}
        self._keys = " · ".join(f"`{key}` {does}" for does, key in keys.items() if key)
        self._fight: object = None
        self._asking = -1
        self._previews: dict[str, Preview] = {}
        """What each proposed line would do to the fight as it stands."""

    def catch_up(self) -> None:
        """Tell the phones of any change, and log their news. It is called at every redraw."""
        if room := self._sharing.room:
            session = self._runner.session
            room.typing.changed(session, self._runner.prompt.value)
            if session.fight is not self._fight or session.asking != self._asking:
                self._fight, self._asking = session.fight, session.asking
                self._previews.clear()
                self._sharing.refresh()
            self._runner.log.note(room.take_news())

    @property
    def is_typing_command(self) -> bool:
        """Whether the line in the prompt was begun before a phone raised the waiting question."""
        return bool(self._sharing.room and self._sharing.room.typing.is_command)

    def notices(self) -> list[Notice]:
        room = self._sharing.room
        if room is None:
            return []
        notices = []
        if name := room.waited_for:
            notices.append(Notice("…", f"Waiting for {name}'s phone; you can answer first"))
        if room.waiting:
            first, *others = room.waiting
            line = f" (`{first.line}`)" if first.line else ""
            more = f" · {len(others)} more" if others else ""
            notices.append(Notice("»", f"{first.text}{line} · {self._keys}{more}", "bold"))
            if first.line:
                notices.append(self._outlook(first.line))
        return notices

    def _outlook(self, line: str) -> Notice:
        """Return a proposed line's odds and warnings, as its preview would give them."""
        if line not in self._previews:
            self._previews[line] = self._runner.session.preview(line)
        kind, parts = self._previews[line]
        sign, style = {"warning": ("!", "$warning"), "refused": ("✗", "$danger")}.get(
            kind, (" ", "")
        )
        return Notice(sign, " · ".join(parts), style)

    def receive(self, phone: Phone, tap: Tap) -> None:
        if room := self._sharing.room:
            self._play(room.receive(phone, tap))

    def take(self) -> None:
        if (room := self._sharing.room) and (taken := room.take()):
            if not taken.line:
                self._runner.show([f"A phone now plays {room.seats.names[taken.phone]}."])
            self._play(taken.line)

    def decline(self) -> None:
        if (room := self._sharing.room) and room.decline():
            self._sharing.refresh()

    def _play(self, line: str | None) -> None:
        runner = self._runner
        if line and (error := runner.submit(line, is_typed=False, keeps_prompt=True).error):
            runner.flash = error
        self._sharing.refresh()

    def stops_enter(self) -> bool:
        """Hold back a line that was meant for a question which a phone has answered, and say so."""
        room, runner = self._sharing.room, self._runner
        if objection := room and room.typing.objection(runner.session, runner.prompt.value):
            runner.history.add(filter(None, [runner.prompt.take()]))
            runner.flash = objection
        return bool(objection)
