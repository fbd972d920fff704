"""Runs and previews the `mend` command."""

from functools import partial

from vaelora_tracker.engine.questions import question
from vaelora_tracker.engine.sources import Asked, DryRun
from vaelora_tracker.engine.text import counted
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.session.mend import listing
from vaelora_tracker.session.mend.amendment import Amendment, read_amendment
from vaelora_tracker.session.mend.differences import differences
from vaelora_tracker.session.mend.past import Past, walk_back
from vaelora_tracker.session.mend.retelling import Retelling
from vaelora_tracker.session.reply import Preview
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.session.work import Attempt, Finished, Work


def mend(session: SessionState, *, change: str = "") -> Work | None:
    amendment = read_amendment(change)
    if not amendment.is_bare:
        return Work(partial(_attempt, amendment, f"mend {change}"))
    save = session.save
    shown = listing.details(save, amendment.number) if change else listing.overview(save)
    session.reply.shown += shown
    return None


def _retell(retelling: Retelling, past: list[Past], amendment: Amendment) -> None:
    retelling.amend(past[0], amendment)
    for retelling.done, later in enumerate(past[1:], 1):
        retelling.play_again(later)


def _attempt(amendment: Amendment, line: str, run: Attempt) -> Finished:
    past = walk_back(run.state, amendment.number)
    told = Retelling(run, past[0].before)
    _retell(told, past, amendment)
    verb = "Dropped" if amendment.drops else "Mended"
    later = f", and played {counted(len(past) - 1, 'later step')} again" if past[1:] else ""
    return told.finish(line, past[0], f"{verb} `{past[0].step.line}`{later}.")


def preview(state: SessionState, change: str) -> Preview:
    amendment = read_amendment(change)
    if not change.strip():
        return Preview("ok", ("List the last steps, to change one",))
    if amendment.is_bare:
        return Preview("ok", tuple(listing.details(state.save, amendment.number)))
    past = walk_back(state, amendment.number)
    told = Retelling(Attempt(state, DryRun(), None), past[0].before)
    try:
        _retell(told, past, amendment)
    except Asked as asked:
        # Up to the step that stopped, the two fights can be compared.
        so_far = past[min(told.done, len(past) - 1)].before
        is_same = so_far == told.fight
        parts = [] if is_same else differences(state.ruleset, so_far, told.fight, told.ids)
        parts.append(f"Then something new: {question(asked.request).text}")
    else:
        parts = differences(state.ruleset, state.fight, told.fight, told.ids)
    parts = [*parts, *dict.fromkeys(told.warnings), *told.notes]
    return Preview("warning" if told.warnings else "ok", (*parts, f"was `{past[0].step.line}`"))


MEND = Verb(
    "mend",
    mend,
    "List the last steps, or change the Nth from the end and play the later ones again.",
    (args.optional(args.text("change", "[N] = RESULTS|±N|LINE|none")),),
    example="mend 3 = 5 / -",
    app=True,
)
