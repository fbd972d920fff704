"""Choosing what to say above the prompt."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from vaelora_tracker.engine.text import counted
from vaelora_tracker.session.go_verb import Proposal
from vaelora_tracker.session.hints import hint
from vaelora_tracker.session.pending import TURN_VERBS
from vaelora_tracker.session.reply import Preview
from vaelora_tracker.tui.bare_enter import BareEnter
from vaelora_tracker.tui.panels.guidance import Guide, Notice, OfferNotice
from vaelora_tracker.tui.phones import Phones
from vaelora_tracker.tui.runner import Runner

_PREVIEW_SECONDS = 0.05
"""How long a key waits for its preview. A slower one is shown when it is ready."""
_WORKING = Guide(preview=Preview("ok", ("Working it out…",)))


class Guides:
    """Chooses what to say above the prompt, and works out previews in a thread of its own."""

    def __init__(
        self, runner: Runner, phones: Phones, bare_enter: BareEnter, on_late: Callable[[], object]
    ) -> None:
        """`on_late` is called from another thread, when a slow preview is ready."""
        self._runner, self._phones, self._bare_enter = runner, phones, bare_enter
        self._on_late = on_late
        self._fight: object = None
        self._asked: object = None
        self._thread = ThreadPoolExecutor(1)
        self._previewed = self._thread.submit(Guide)

    @property
    def is_working(self) -> bool:
        return not self._previewed.done()

    def _preview(self) -> Guide:
        session, prompt = self._runner.session, self._runner.prompt
        asked = (prompt.value, prompt.cursor_position, session.question, session.library)
        if session.fight is not self._fight or asked != self._asked:
            self._fight, self._asked = session.fight, asked
            self._previewed.cancel()
            stem = None if prompt.menu else prompt.before_cursor
            is_command = self._phones.is_typing_command
            self._previewed = self._thread.submit(self._work_out, prompt.value, stem, is_command)
            if wait([self._previewed], _PREVIEW_SECONDS).not_done:
                self._previewed.add_done_callback(lambda done: done.cancelled() or self._on_late())
        if self.is_working:
            return _WORKING if prompt.value else Guide()
        return self._previewed.result()

    def _work_out(self, line: str, stem: str | None, is_command: bool) -> Guide:
        """Preview the line, and if it would be refused, list what could complete its `stem`."""
        session = self._runner.session
        with self._runner.lock:
            preview = session.preview(line, is_command=is_command)
            found = session.complete(stem).suggestions if stem and preview.kind == "refused" else []
        return Guide(preview=preview if preview.parts else None, completions=found)

    def now(self, progress: str, plan: Proposal | None, table: Sequence[Sequence[str]]) -> Guide:
        """Choose what to say.

        `plan` is what a bare Enter would do, or None while that is being worked out. `table` has
        the attacks that it would make together, if there are any.
        """
        runner = self._runner
        session, prompt = runner.session, runner.prompt
        guide, notices = Guide() if runner.flash or prompt.refusal else self._preview(), []
        offers = [
            OfferNotice(session.fight_so_far.holder(one.owner).name, one.name, one.text, one.line)
            for one in session.offers
        ]
        from_phones = self._phones.notices()
        is_going_on = prompt.value.strip().lower() in ("", "n", *TURN_VERBS)
        if table and plan and is_going_on and not (session.question or runner.pasted):
            phase = session.ruleset.phases[session.fight.phase].lower()
            guide, plan = Guide(table=table), plan._replace(parts=(f"the {phase} act",))
        if progress:
            notices.append(Notice("…", f"{progress} · Esc or `cancel` stops it"))
        if runner.flash:
            notices.append(Notice("!", runner.flash, "$warning"))
        elif prompt.refusal:
            notices.append(Notice("✗", prompt.refusal, "$danger"))
        elif session.save.problem and not (session.question or guide.preview):
            notices.append(Notice("!", f"NOT SAVED: {session.save.problem}", "$danger"))
        elif not (session.question or guide.preview or progress):
            if runner.situation:
                notices.append(Notice("▶", " ".join(runner.situation)[:300], "bold"))
            if plan and not (guide.table or offers or from_phones):
                text = "`Tab` lists what else they can do" if plan.plays else hint(session)
                notices.append(Notice(" ", text, "$muted"))
        for line in session.interrupted[-1:]:
            notices.append(Notice("…", f"`{line[:60]}` waits, and comes after this", "$warning"))
        if runner.pasted and not progress:
            then = "answer" if session.question else "mend or clear this line, and Enter goes on"
            waiting = f"{counted(len(runner.pasted), 'pasted line')} waiting: {then}"
            notices.append(Notice("…", f"{waiting}; Esc drops them", "$warning"))
        notices += from_phones
        if plan and (guide.table or not (prompt.value or session.question or runner.pasted)):
            notices += self._bare_enter.notices(plan)
        return guide._replace(
            question=session.question, menu=prompt.menu, offers=offers, notices=notices
        )
