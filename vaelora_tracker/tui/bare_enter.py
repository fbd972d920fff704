"""Enter on an empty prompt, which is `go`: saying what it will do, and ignoring a stray one."""

from vaelora_tracker.session.go_verb import Proposal, caution
from vaelora_tracker.tui.key_router import EnterTiming
from vaelora_tracker.tui.panels.guidance import Notice
from vaelora_tracker.tui.runner import Runner

_DOUBLED_SECONDS = 0.25
_AFTER_ANSWER_SECONDS = 0.5
"""The GM may have expected one more question, and answered it before seeing that there is none."""


class BareEnter:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._session = runner, runner.session
        self._cautioned_for: object = None
        self._last = "line"
        """What the last Enter was: a `line`, an `answer`, or `bare`."""

    def notices(self, plan: Proposal) -> list[Notice]:
        if not plan.parts:
            return []
        keys, cautions = "`Enter`", [plan.warning]
        if why := caution(self._session):
            keys = "`Enter` twice"
            if self._cautioned_for is self._session.fight:
                keys, cautions = "`Enter` again", [plan.warning, f"{why}."]
        warnings = [Notice("!", text, "$warning") for text in cautions if text]
        return [*warnings, Notice("→", f"{keys}: {', then '.join(plan.parts)}")]

    def take(self, timing: EnterTiming) -> bool:
        """Look at an Enter, and return whether that has dealt with it."""
        runner, fight, last = self._runner, self._session.fight, self._last
        is_asking = self._session.question is not None
        self._last = "answer" if is_asking else "line"
        if runner.prompt.value.strip() or runner.pasted:
            return False
        least = _AFTER_ANSWER_SECONDS if last == "answer" else _DOUBLED_SECONDS
        # Enters typed ahead of a typed command's questions are meant; those behind `go` are not.
        if timing.is_held or (timing.gap < least and (last == "bare" or not is_asking)):
            self._last = "bare"
            if fight.running:
                runner.flash = "That Enter came hard on the last, and was ignored."
            return True
        if is_asking:
            return False
        self._last = "bare"
        runner.prompt.take()
        if not fight.running or self._session.save.read_only:
            return True
        if self._cautioned_for is not fight and caution(self._session):
            self._cautioned_for = fight
        else:
            runner.flash = runner.submit("go", is_typed=False).error or ""
        return True
