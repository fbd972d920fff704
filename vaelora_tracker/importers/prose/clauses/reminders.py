"""Reads the clauses that only the GM can carry out: movement, forms and scenery."""

import re

from vaelora_tracker.importers.prose import scenery
from vaelora_tracker.importers.prose.clauses.clause import Clauses, Found
from vaelora_tracker.importers.prose.draft import FORMS, ORDINARY, SCENERY, Draft, NotRead
from vaelora_tracker.importers.prose.wording import COUNT, SELF_CAN, TYPE, WHO

CLAUSES = clause = Clauses()

_DISTANCE = r"(?:up (?:to )?)?(?:[0-9]+ feet|(?:half )?its (?:\w+ )?speed)"
_WAY = (
    r"(?: (?:straight|horizontally|away|back|toward|towards|from|closer|to|out of|into|in|an?|the"
    r"|unoccupied|space|it|its|itself|can|see|that|of|SELF|SELF's|TARGET's|choice|direction|enemy"
    r"|hostile|random|by spending|movement|creature|within|[0-9]+ feet|without provoking "
    r"(?:an )?opportunity attacks?)"
    r"(?![\w'])(?! (?:is|has|takes|must|makes)\b))*"
)


@clause(
    rf"{WHO}(?:is|be) (?:pushed|pulled|flung|thrown|hurled)(?: {_DISTANCE})?{_WAY}",
    rf"SELF (?:can )?(?:pushes|pulls|push|pull) (?:TARGET|each creature grappled by it) "
    rf"{_DISTANCE}{_WAY}",
    r"^it is visible on the material plane while it is in the border ethereal.*",
    r"SELF can \w+ only BEARER",
    rf"{SELF_CAN}(?:moves?|fly|flies|swims?|jumps?|leaps?|teleports?|burrows?)"
    rf"(?:, along with any equipment it is wearing or carrying,)? {_DISTANCE}{_WAY}",
    rf"{WHO}(?:has|have) total cover against attacks and other effects outside SELF",
    r"(?:if|when) SELF moves, (?:BEARER|TARGET) moves with it",
    r"(?:SELF|it) can't (?:use (?:its |this )?[a-z ]{1,30}?|make [a-z ]{1,30} attacks|[a-z]+)"
    r"(?: on| against)? (?:another|other|a different) (?:target|creature)s?",
    rf"SELF has {COUNT} [a-z]+, each of which can grapple (?:only )?one (?:target|creature)",
    rf"SELF can (?:have only {COUNT} (?:target|creature)s? [a-z]+|grapple [a-z ]{{1,80}}?)"
    r" at (?:a|one) time",
    rf"{WHO}(?:can't breathe|(?:is )?(?:unable to breathe|at risk of suffocating|suffocating))"
    r"(?: unless it can breathe water)?",
    r"(?:SELF|it) can't make both attacks against the same target",
    r"the (?:webbing|web|net|rope) (?:can also be attacked and destroyed \(|has ac ).*$",
    r"the effect ends if the (?:webbing|web|net|rope) is destroyed",
    r"dealing [0-9]+ slashing damage to the (?:webbing|web|net|rope) \(ac [0-9]+\) .*$",
    r"until the (?:webbing|web|net|rope) is destroyed \(.*\)$",
    r"(?:SELF|it) (?:and up to \w+ willing creatures within 5 feet of it )?(?:can )?(?:magically )?"
    r"(?:enters?|shifts?) (?:from )?the \w+ plane (?:from|to) the \w+ plane, or vice versa",
    rf"being underwater doesn't grant resistance (?:against|to) this (?:{TYPE} )?damage",
)
def _for_the_gm(draft: Draft, found: Found) -> None:
    if found.start() == 0 and found[0].startswith("SELF") and draft.has("status"):
        draft.branches = draft.steps[draft.last("status")].branches
    is_own = not re.match("SELF|TARGET|BEARER|if|when|being|the|dealing|until", found[0])
    words = re.sub("^(?:it|they) ", "", found[0]) if is_own else found[0]
    if re.match(r"SELF (?:can )?(?:then |magically )*(?:mov|fl|swim|jump|leap|tele|bur)", words):
        draft.subject = "self"
        if not draft.is_open:
            draft.branches, draft.is_open = (), True
    is_self = draft.subject == "self" or re.match("it (?:is visible|can't (?!breathe))", found[0])
    lead = f"{'SELF' if is_self else 'TARGET'} " if is_own else ""
    words = re.sub("^(?=(?:move|fly)\\b)", "can ", words)
    draft.remind(lead + re.sub("^be |^(?=unable|at risk|suffoc)", "is ", words))


@clause(
    r"^(?:briefly [a-z ]+, )?SELF (?:magically )?teleports? .*",
    r"^if no unoccupied space is within range, .*",
)
def _on_the_map(draft: Draft, found: Found) -> None:
    if scenery.has_rules(found[0].replace("falls prone", "")):
        raise NotRead
    if found[0].startswith("if"):
        draft.branches = draft.steps[draft.last("say")].branches
    draft.remind(found[0])


@clause(
    r"(?:(?:the \w+|it) ignites (?:any )?|an? )?flammable objects? [a-z' ]*(?:ignites?|are ignited"
    r"|worn or carried)",
    r"it destroys SELF's weapons",
    r"if TARGET is a flammable object[a-z' ]*, it (?:also )?(?:catches fire|starts burning)",
    r"the \w+ spreads? around corners",
    r"(?:this|the) spell has no effect on (?:undead|constructs)(?: or (?:undead|constructs))?",
)
def _scenery(draft: Draft, found: Found) -> None:
    draft.assume(ORDINARY if "no effect" in found[0] else SCENERY)


@clause(
    r"^SELF (?:can use its action to |magically )?(?:polymorphs?|shape-shifts) into [^.;]*"
    r"(?:back into|returns to) its true(?: \w+)? form(?:, which is \w+)?$"
)
def _change_shape(draft: Draft, found: Found) -> None:
    if "challenge rating" in found[0]:
        raise NotRead
    draft.terms = [term for term in draft.terms if term != "free"]
    draft.remind(found[0].replace("can use its action to polymorph", "polymorphs"))
    draft.assume(FORMS)


@clause(
    r"^(?:other than its size, )?its (?:game )?statistics(?:, other than its "
    r"size,)? are the same in "
    r"each form(?:, except for (?:the speed changes noted|its speed))?$",
    r"^any equipment it is wearing or carrying (?:isn't|is not) transformed$",
    r"^the only equipment that is transformed is .*",
    r"^it reverts to its true form if it dies$",
    r"^if SELF dies, it reverts to its true form(?:, and its \w+ reverts to its normal size)?$",
)
def _same_in_each_form(draft: Draft, found: Found) -> None:
    if FORMS not in draft.assumed:
        raise NotRead


@clause(r"^hit or miss: the \w+ magically returns to .*")
def _returns(draft: Draft, found: Found) -> None:
    _scenery(draft, found)
