"""Reads the clauses about whom the monster has grappled, swallowed or poisoned to the ground."""

from dataclasses import replace

from vaelora_tracker.importers.prose.clauses import statuses
from vaelora_tracker.importers.prose.clauses.clause import Clauses, Found, main_status
from vaelora_tracker.importers.prose.draft import DOWN, FAIL, HIT, ORDINARY, PASS, Draft, NotRead
from vaelora_tracker.importers.prose.wording import ABILITY
from vaelora_tracker.powers.text import State, YesNo

CLAUSES = clause = Clauses()


@clause("the grapple ends")
def _lets_go(draft: Draft, found: Found) -> None:
    outer, draft.branches = draft.branches, (*draft.branches, State("target", "grappled"))
    draft.add("clear", "target", "grappled")
    draft.branches = outer


@clause(r"instead of dealing damage, SELF can grapple TARGET \(escape dc ([0-9]+)\)")
def _grapple_instead(draft: Draft, found: Found) -> None:
    attack = draft.steps[draft.last("attack")]
    other = draft.sibling(f"{draft.name} (grapple)")
    other.add("attack", "target", attack.what, damage="0")
    other.branches = (HIT,)
    statuses.give(other, "target", "grappled", escape=found[1])
    draft.earlier.append(other)


@clause(r"each (?:target|creature) grappled by (?:it|SELF)")
def _the_grappled(draft: Draft, found: Found) -> None:
    draft.within = draft.last("status", "grappled")


_CHECK = rf"an? (?:successful )?dc (?P<dc>[0-9]+) (?P<ability>{ABILITY})(?: \(athletics\))? check"


@clause(
    rf"as an action, (?:BEARER|TARGET) can make {_CHECK}, (?:escaping|bursting|breaking|freeing)"
    r"[a-z ]* on a success",
    rf"(?:BEARER|TARGET) can try to escape by taking an action to make {_CHECK}",
    rf"(?:any|a) creature can use its action to make {_CHECK}(?: to free|, freeing) itself or "
    r"another creature[a-z ]*(?:, ending the effect on a success)?",
)
def _escape(draft: Draft, found: Found) -> None:
    draft.change(main_status(draft), {"escape": f"{found['ability'][:3]}:{found['dc']}"})


@clause(r"^on a success, TARGET escapes and enters a space [a-z0-9 ]* of SELF$")
def _as_escape_does(draft: Draft, found: Found) -> None:
    if "escape" not in draft.steps[main_status(draft)].keys:
        raise NotRead


@clause(
    r"^a creature within 5 feet of SELF can (?:pull a creature or object out of it by taking an "
    rf"action to make a dc [0-9]+ {ABILITY}(?: check)? and succeeding)$"
)
def _pulled_free(draft: Draft, found: Found) -> None:
    held = draft.steps[main_status(draft)]
    rescue = draft.beside("pull free")
    rescue.terms.append("free")
    dc, ability = found[0].split(" dc ")[1].split()[:2]
    rescue.add("check", "target", f"{ability[:3]} dc{dc}")
    rescue.branches = (PASS,)
    rescue.say(f"`clear` {held.what} from whoever they pull free.")


@clause(r"^SELF (?P<verb>engulf|swallow)s an? [a-z ]*creature grappled by it$")
def _takes_in(draft: Draft, found: Found) -> None:
    statuses.give(draft, "target", f"{found['verb']}ed")
    draft.assume(ORDINARY)


@clause(
    r"^if SELF takes (?P<harm>[0-9]+) damage or more on a single turn from (?:a creature inside it"
    rf"|BEARER), SELF must succeed on a dc (?P<dc>[0-9]+) (?P<ability>{ABILITY}) "
    r"save at the end of "
    r"that turn or regurgitate (?P<whom>all swallowed creatures|TARGET), (?:each of )?which falls? "
    r"(?:prone )?in a space within [0-9]+ feet of SELF(?: and is prone)?$"
)
def _regurgitate(draft: Draft, found: Found) -> None:
    draft.last("status", "swallowed")
    other = draft.beside("regurgitate")
    other.moment = "other turn ends"
    other.branches = (
        State("target", "swallowed"),
        YesNo(f"{found['harm']} damage or more from inside?"),
    )
    other.add("save", "self", f"{found['ability'][:3]} dc{found['dc']}")
    other.branches = (FAIL,)
    other.add("clear", "target", "swallowed")
    other.add("status", "target", "prone")
    if found["whom"] != "TARGET":
        other.say("Anyone else inside comes out too.")


@clause(
    r"(?:SELF )?has advantage on attack rolls (?:to do so|against (?:it|TARGET))$",
    r"^SELF has advantage on attack rolls against (?:a|any) creature grappled by it$",
)
def _advantage_on_the_held(draft: Draft, found: Found) -> None:
    if "grappled" in found[0]:
        other = draft
    elif draft.within is not None and draft.steps[draft.within].what == "grappled":
        other = draft.beside("advantage")
    else:
        raise NotRead
    other.when("attacks")
    other.branches = (State("target", "grappled"),)
    other.add("status", "self", "holding on", attack="adv", until="used")
    draft.assume("a grappled target is taken to be in its own grip.")


@clause(
    r"^(?:if the poison damage reduces TARGET to 0 hit points, TARGET|a creature reduced to 0 hit "
    r"points by [a-z ]+?) is stable but poisoned for 1 hour, even after regaining hit points, and "
    r"(?:is )?paralyzed while poisoned in this way$"
)
def _felled_by_poison(draft: Draft, found: Found) -> None:
    outcomes = [HIT]
    if found[0].startswith("if"):
        index = draft.last("save")
        save = draft.steps[index]
        # Whom the blow itself has felled, the poison has not.
        draft.steps[index] = replace(
            save, branches=(*save.branches, State("target", "down", negated=True))
        )
        outcomes = [FAIL] if save.keys.get("") == "negates" else [FAIL, PASS]
    draft.last("attack")
    for outcome in outcomes:
        draft.branches, draft.is_open = (outcome, DOWN), True
        draft.add("set", "target", state="stable")
        hour = {"": str(draft.block.game.rounds(1, "hour"))}
        if draft.block.game.poison_harms:
            draft.add("status", "target", "paralyzed", **hour)
            draft.assume("whom its poison fells is paralyzed, but not Poisoned, which would kill.")
        else:
            draft.add("status", "target", "poisoned", **hour)
            draft.add("status", "target", "paralyzed", **{"with": "poisoned"})
