"""Reads an entry's sentences into a draft, each one whole or not at all."""

import re
from collections.abc import Sequence

from vaelora_tracker.importers.prose import scenery
from vaelora_tracker.importers.prose.clauses import (
    effects,
    holds,
    provisos,
    reminders,
    rolls,
    saves,
    spell_effects,
    statuses,
    triggers,
)
from vaelora_tracker.importers.prose.draft import (
    DOWN,
    FAIL,
    HIT,
    MISS,
    ORDINARY,
    PASS,
    Draft,
    NotRead,
)
from vaelora_tracker.importers.prose.wording import COUNT, TYPE, number

_SOME = r"(?:[\w-]+ ){0,4}?(?:creature|target|humanoid|enem[yi]e?)s?\b"
_NAMED = re.compile(rf"\b(?:up to ({COUNT})|(one)(?! or more)) {_SOME}|({COUNT}) bolts")
_CROWD = re.compile(rf"\b(?:each|every|all|one or more) {_SOME}")
_FEET = re.compile(r"([0-9]{1,3}) ?-? ?(?:foot|feet)")
_CAUGHT = ((15, 2), (30, 3), (999, 4))
"""Up to so many feet, an area catches so many."""
_IN_A_LINE = 2


def count_targets(plain: str) -> int:
    """Return how many an entry is for, going by the size of its area; 0 if it is not told."""
    named, crowd = _NAMED.search(plain), _CROWD.search(plain)
    if named and not (crowd and (named[2] or crowd.start() < named.start())):
        return number(named[1] or named[2] or named[3])
    if not crowd:
        return 0
    if re.search(r"\bline\b(?! of sight)", plain):
        return _IN_A_LINE
    # The size is with "each creature", or else in the sentence before: "a 30-foot cone".
    sizes = _FEET.findall(plain, crowd.end(), crowd.end() + 60) or _FEET.findall(plain) or ["0"]
    return next(caught for feet, caught in _CAUGHT if int(sizes[0]) <= feet)


LONGEST = 500
"""No sentence of rules is longer, and the patterns' work grows faster than the text."""
MOST = 40
"""Sentences that are read of one entry."""

_CLAUSES = [
    *triggers.CLAUSES,
    *rolls.CLAUSES,
    *saves.CLAUSES,
    *holds.CLAUSES,
    *statuses.CLAUSES,
    *effects.CLAUSES,
    *reminders.CLAUSES,
    *provisos.CLAUSES,
]
_JOINT = re.compile(
    r"(?P<new>,? (?:and|but) (?=SELF|TARGET|it |if |attack)|; (?:and )?)|,? (?:and |but )?"
)
_BREAK = re.compile(
    r"(?:, and|;) (?=the |it |its |if |is |be |has |can )| and (?=is |be |becomes? |rolls )"
    r"| (?=until |for (?:[0-9]+ \()?[0-9]+d[0-9])"
    r"|(?:(?<=saving throw)|(?<=this magic)) (?=or )"
)
_ANOTHER_ROLL = re.compile(r"\b(?:(?<!the )(?<!this )saves?|checks?|rolls?|repeat)\b")
_HALF_ON_SUCCESS = re.compile(
    r"^(?=.*\b(?:succe|for half|(?:that|who|which|if it) (?:saves?|makes? the save)|otherwise))"
    r".*(?:\bhal(?:f|ves)\b(?: \w+){0,4} damage|half as much|damage is halved|for half|or half\b)"
)
_LATER = re.compile(r"\b(?:when|whenever|each time|while|until|after|every|at the (?:start|end))\b")


def _clauses(draft: Draft, text: str, at: int, tried: set[int]) -> Draft | None:
    """Return the draft with the rest of the text read into it, if there is a way to read all of it.

    Each place is `tried` once, or a list of ambiguous clauses would take exponential time.
    """
    if at == len(text):
        return draft
    if at in tried:
        return None
    tried.add(at)
    for clause in (*spell_effects.CLAUSES, *_CLAUSES) if draft.is_spell else _CLAUSES:
        if not (found := clause.match(text, at)) or found.end() == at:
            continue
        joint = _JOINT.match(text, found.end())
        if not joint and found.end() < len(text):
            continue
        trial = draft.copy()
        try:
            clause.read(trial, found)
        except NotRead:
            continue
        if joint and joint["new"]:
            trial.fresh = len(trial.steps)
        if done := _clauses(trial, text, joint.end() if joint else len(text), tried):
            return done
    return None


def _sentence(draft: Draft, sentence: str) -> bool:
    plain = draft.block.wording.plain(sentence)
    before = draft.copy()
    before.fresh = len(before.steps)
    done = _clauses(before, plain, 0, set()) if len(plain) <= LONGEST else None
    if done is None:
        return False
    draft.become(done)
    return True


def _most_of(draft: Draft, sentence: str) -> str:
    """Read as many of its leading parts as can be, and give back the rest."""
    if _sentence(draft, sentence):
        return ""
    for joint in reversed(list(_BREAK.finditer(sentence[:LONGEST]))):
        trial = draft.copy()
        if _sentence(trial, sentence[: joint.start()]) and trial.steps != draft.steps:
            draft.become(trial)
            return f"…{sentence[joint.start() :].lstrip(',; ')}"
    return sentence


def _settle(draft: Draft, before: Draft, plain: str) -> None:
    """Decide whom the next sentence is about, if it does not say."""
    is_headed = re.match(r"(?:first )?(?:failure|success)|on a (?:fail|success)", plain)
    if is_headed or plain.endswith("the following effect"):
        draft.branches = draft.branches[:1] if is_headed else draft.branches
    elif len(draft.steps) > len(before.steps) and draft.steps[-1].branches[:1] == (FAIL,):
        draft.branches, draft.is_open = (FAIL,), before.branches == (FAIL,) and before.is_open
    elif draft.has("save") and not before.has("save"):
        draft.branches, draft.is_open = (FAIL,), False
    elif draft.moment == before.moment:
        draft.branches, draft.is_open = before.branches, before.is_open
    draft.within, draft.timing = None, ""


def read(draft: Draft, sentences: Sequence[str]) -> None:
    """Read the sentences. Mere description is passed over if a roll or an effect follows."""
    described: list[str] = []
    is_lost = False
    opening = (draft.block.wording.plain(one[:LONGEST]) for one in sentences[:2])
    draft.targets = 0 if draft.has("attack") else count_targets(". ".join(opening))
    for sentence in sentences[:MOST]:
        before, plain = draft.copy(), draft.block.wording.plain(sentence)
        # After a sentence that was not read, "on a success" may be about a roll that it called for.
        rest = (
            sentence if is_lost and not _stands_alone(draft, plain) else _most_of(draft, sentence)
        )
        is_opening = not (draft.has("attack") or draft.has("save") or draft.unread)
        if rest == sentence and is_opening and scenery.is_description(plain):
            described.append(sentence)
            continue
        is_lost |= len(draft.unread) > len(before.unread)
        if rest:
            _leave(draft, rest, draft.block.wording.plain(rest))
            is_lost |= bool(_ANOTHER_ROLL.search(plain) or _LATER.search(plain))
            is_lost |= not draft.does_something and (
                "free" in draft.terms or draft.is_spell or scenery.is_conditional(plain)
            )
        _settle(draft, before, plain)
    if sentences[MOST:]:
        draft.leave(" ".join(sentences[MOST:]))
    if described and draft.does_something:
        draft.assume(ORDINARY)
    elif described:
        draft.steps, draft.unread, draft.branches = [], [], ()
        draft.leave(" ".join(sentences))


def _stands_alone(draft: Draft, plain: str) -> bool:
    """Return whether it makes sense whatever the unread sentences before it said."""
    if re.search(rf"half the {TYPE} damage|^the wound", plain):
        return True
    if re.match(r"(?:first )?failure:|success:|if a \w+'s save is successful.* is immune", plain):
        return not any(re.search(r"\bDC\b", text) for text in draft.unread)
    return bool(
        re.search(r"^these effects last|can repeat the save at the end of each|\bdc [0-9]+", plain)
        and not re.match("if|when|each time|every|on a|the \\w+ (?:must|can)|doing so", plain)
    )


def _keep_half(draft: Draft, plain: str) -> None:
    """Halve the save's damage on a success if an unread sentence says so, whatever else it says."""
    is_another_save = any(re.search(r"(?i)\bdc\b", text) for text in (*draft.unread, plain))
    if draft.has("save") and _HALF_ON_SUCCESS.search(plain) and not is_another_save:
        index = draft.last("save")
        if draft.steps[index].keys.get("") == "negates":
            draft.change(index, {"": ""})


def _leave(draft: Draft, text: str, plain: str) -> None:
    """Keep unread text for the moment at which it matters: a failed save, or a hit."""
    _keep_half(draft, plain)
    if heading := re.match(
        r"(on a fail\w+(?: save)?|(?:\w+ )?failure)[,:]|on a success|success:", plain
    ):
        if draft.has("save") and not draft.unread:
            draft.branches = (FAIL,) if heading[1] else (PASS,)
            if heading[1] and not draft.has("status") and re.search("can't|speed is", plain):
                draft.is_open = True
                draft.add("status", "target", draft.name.lower())
    elif plain.startswith("miss:") and draft.has("attack"):
        draft.branches = (MISS,)
    elif plain.startswith("hit or miss:") or (
        draft.is_spell and not re.search("TARGET|BEARER|creature|^…", plain)
    ):
        draft.branches = ()
    elif draft.branches and re.search(r"reduces TARGET to 0|\bkilled|\bslain", plain):
        draft.branches = (*([HIT] if draft.has("attack") else []), DOWN)
    elif draft.has("save") and re.search(r"\bsucce|either way|regardless|this save", plain):
        draft.branches = draft.steps[draft.last("save")].branches
    elif draft.moment and re.match(r"SELF (?:dies|is destroyed) only if", plain):
        draft.when("falls")
    draft.leave(text)
