"""Choosing what to say above the prompt."""

from vaelora_tracker.engine.text import counted
from vaelora_tracker.powers.display import waiting_offers
from vaelora_tracker.session.go_verb import Proposal
from vaelora_tracker.session.hints import hint
from vaelora_tracker.tui.bare_enter import BareEnter
from vaelora_tracker.tui.panels.guidance import Guide, Notice
from vaelora_tracker.tui.phones import Phones
from vaelora_tracker.tui.runner import Runner


class Guides:
    """It keeps the last preview, as a redraw is asked for far more often than the line changes."""

    def __init__(self, runner: Runner, phones: Phones, bare_enter: BareEnter) -> None:
        self._runner, self._phones, self._bare_enter = runner, phones, bare_enter
        self._fight: object = None
        self._asked: object = None
        self._previewed = Guide()

    def _preview(self) -> Guide:
        session, prompt = self._runner.session, self._runner.prompt
        asked = (prompt.value, prompt.cursor_position, session.question, session.library)
        if session.fight is not self._fight or asked != self._asked:
            self._fight, self._asked = session.fight, asked
            preview = session.preview(prompt.value, is_command=self._phones.is_typing_command)
            is_refused = preview.kind == "refused" and not prompt.menu
            found = session.complete(prompt.before_cursor).suggestions if is_refused else []
            self._previewed = Guide(preview=preview if preview.parts else None, completions=found)
        return self._previewed

    def now(self, progress: str, plan: Proposal | None) -> Guide:
        """`progress` is that of a running job. `plan` is None while it is being worked out."""
        runner = self._runner
        session, prompt = runner.session, runner.prompt
        guide, notices = Guide() if runner.flash or prompt.refusal else self._preview(), []
        if runner.flash:
            notices.append(Notice("!", runner.flash, "warning"))
        elif prompt.refusal:
            notices.append(Notice("✗", prompt.refusal, "error"))
        elif progress and not guide.preview:
            notices.append(Notice("…", f"{progress} · Esc or `cancel` stops it"))
        elif session.save.problem and not (session.question or guide.preview):
            notices.append(Notice("!", f"NOT SAVED: {session.save.problem}", "error"))
        elif not (session.question or guide.preview):
            if runner.situation:
                notices.append(Notice("▶", " ".join(runner.situation)[:300], "bold"))
            if plan:
                text = "`Tab` lists what else they can do" if plan.plays else hint(session)
                notices.append(Notice(" ", text, "muted"))
        if session.fight.offers and not session.question:
            notices[:0] = [
                Notice("◆", f"{offer.text}: `{offer.line}`", "bold", offer.line)
                for offer in waiting_offers(session.ruleset, session.fight)
            ]
        for line in session.interrupted[-1:]:
            notices.append(Notice("…", f"`{line[:60]}` waits, and comes after this", "warning"))
        if runner.pasted:
            then = "answer" if session.question else "mend or clear this line, and Enter goes on"
            waiting = f"{counted(len(runner.pasted), 'pasted line')} waiting: {then}"
            notices.append(Notice("…", f"{waiting}; Esc drops them", "warning"))
        notices += self._phones.notices()
        if plan and not (prompt.value or session.question or runner.pasted):
            notices += self._bare_enter.notices(plan)
        return guide._replace(question=session.question, menu=prompt.menu, notices=notices)
