"""Enter on an empty prompt, which is `go`: saying what it will do, and ignoring a stray one."""

import asyncio
from contextlib import suppress

from vaelora_tracker.policy.go import played_by_app
from vaelora_tracker.policy.proposing import turn_in_words
from vaelora_tracker.session.go_verb import Proposal, proposal
from vaelora_tracker.tui.key_router import EnterTiming
from vaelora_tracker.tui.panels.guidance import Notice
from vaelora_tracker.tui.runner import Runner

_DOUBLED_SECONDS = 0.25
_AFTER_ANSWER_SECONDS = 0.5
"""The GM may have expected one more question, and answered it before seeing that there is none."""


class BareEnter:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._session = runner, runner.session
        self._proposed_for: object = None
        self._proposal = Proposal()
        self._cautioned_for: object = None
        self._last = "line"
        """What the last Enter was: a `line`, an `answer`, or `bare`."""

    @property
    def is_behind(self) -> bool:
        return self._proposed_for is not self._session.fight

    async def weigh(self) -> None:
        """Weighing a boss's powers for the first time takes long, so no key waits for it."""
        session, fight = self._session, self._session.fight
        if fight.running and played_by_app(session.ruleset, fight):
            # A fault shows again below, where it is reported once.
            with suppress(Exception):
                await asyncio.to_thread(turn_in_words, session.ruleset, session.library, fight)
        if session.fight is fight:
            self.catch_up()

    def catch_up(self) -> Proposal:
        if self.is_behind:
            self._proposed_for, self._proposal = self._session.fight, Proposal()
            if not self._session.save.read_only:
                self._proposal = proposal(self._session)
        return self._proposal

    @property
    def plays(self) -> bool:
        return not self.is_behind and self._proposal.plays

    def notices(self) -> list[Notice]:
        if self.is_behind or not (plan := self._proposal).parts:
            return []
        is_held_once = plan.caution and self._cautioned_for is not self._session.fight
        keys = "`Enter` twice" if is_held_once else "`Enter`"
        cautions = [plan.warning]
        if plan.caution and not is_held_once:
            keys, cautions = "`Enter` again", [plan.warning, f"{plan.caution}."]
        warnings = [Notice("!", text, "warning") for text in cautions if text]
        return [*warnings, Notice("→", f"{keys}: {' · '.join(plan.parts)}")]

    def take(self, timing: EnterTiming) -> bool:
        """Sees every Enter, and returns whether that has dealt with it."""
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
        plan = self.catch_up()
        if plan.caution and self._cautioned_for is not fight:
            self._cautioned_for = fight
        elif plan.parts:
            runner.flash = runner.submit("go", is_typed=False).error or ""
        return True
