"""Reads the clauses that spells have and stat blocks do not.

In them the caster, "you", is `SELF`.
"""

from vaelora_tracker.importers.prose.clauses import statuses
from vaelora_tracker.importers.prose.clauses.clause import Clauses, Found
from vaelora_tracker.importers.prose.draft import FAIL, HIT, ORDINARY, Draft, NotRead
from vaelora_tracker.importers.prose.wording import ABILITY, COUNT, DICE, TYPE, number

CLAUSES = clause = Clauses()

_CHOSEN = r"creatures?(?: SELF touch| of SELF's choice(?: that SELF can see)? within range)"


def _for_the_spell(draft: Draft, name: str = "", **keys: str) -> None:
    if not draft.duration:
        raise NotRead
    draft.add("status", "target", name or draft.name.lower(), **keys, **{"": draft.duration})


@clause(
    rf"^(?:(?:a|up to \w+) {_CHOSEN}|TARGET|each target) (?:each )?regains? (?:a number of )?"
    rf"hit points equal to (?P<dice>{DICE}) \+ SELF's spellcasting ability modifier$"
)
def _heal(draft: Draft, found: Found) -> None:
    draft.add("heal", "target", f"{found['dice']}+<spell_mod>")


@clause(r"^make a (?P<kind>melee|ranged) spell attack(?: against [\w' ]+)?$")
def _attack(draft: Draft, found: Found) -> None:
    draft.add("attack", "target", found["kind"], hit="<spell_hit>")
    draft.branches = (HIT,)


@clause(rf"^SELF create (?P<count>{COUNT}) [a-z ]*?(?:darts|rays)\b[a-z ]*$")
def _several(draft: Draft, found: Found) -> None:
    draft.missiles, draft.targets = number(found["count"]), 1
    draft.assume("all of a spell's darts or rays go to whoever is named.")


@clause(
    r"^each dart hits a creature of SELF's choice .*",
    r"^(?:the darts all strike simultaneously, and )?SELF can (?:direct|hurl) them .* or several$",
)
def _aimed(draft: Draft, found: Found) -> None:
    if not draft.missiles:
        raise NotRead


@clause(rf"^a dart deals (?P<dice>{DICE}) (?P<type>{TYPE}) damage to its target$")
def _darts(draft: Draft, found: Found) -> None:
    _aimed(draft, found)
    for _ in range(draft.missiles):
        draft.add("damage", "target", f"{found['dice']} {found['type']}")


@clause(r"^make a (?P<kind>ranged) spell attack for each ray$")
def _rays(draft: Draft, found: Found) -> None:
    _aimed(draft, found)
    for _ in range(draft.missiles):
        draft.branches = ()
        _attack(draft, found)


@clause(
    r"the next attack roll made against TARGET before the end of SELF's next turn has advantage"
    r"(?:, thanks to .*)?"
)
def _lit_up(draft: Draft, found: Found) -> None:
    statuses.give(draft, "target", draft.name.lower(), against="adv", until="used,end:self")


@clause(
    r"^SELF have a (?P<bonus>\+[0-9]) bonus to ac, including against the triggering attack"
    r"(?:, and (?P<more>SELF take no damage from magic missile))? until "
    r"the start of SELF's next turn$"
)
def _ward(draft: Draft, found: Found) -> None:
    draft.when("is attacked")
    draft.add("status", "self", draft.name.lower(), ac=found["bonus"], until="start")
    draft.assume("a parry is offered before the attack is rolled.")
    if found["more"]:
        draft.leave("The caster takes no damage from magic missile.")


@clause(rf"^[a-z ]* a {_CHOSEN}, granting it a (?P<bonus>\+[0-9]) bonus to ac for the duration$")
def _armour(draft: Draft, found: Found) -> None:
    _for_the_spell(draft, ac=found["bonus"])


@clause(rf"^up to \w+ {_CHOSEN} must make (?P<ability>{ABILITY}) saves$")
def _all_save(draft: Draft, found: Found) -> None:
    draft.add("save", "target", f"{found['ability'][:3]} dc<spell_dc>")


@clause(
    r"^whenever a target (?P<fails>that fails this save )?makes an attack roll or a save before "
    r"the spell ends, TARGET (?:can|must) roll a (?P<die>d[0-9]) and (?P<way>add|subtract) the "
    r"number rolled (?:to|from) the attack roll or save$"
)
def _luck(draft: Draft, found: Found) -> None:
    if found["fails"]:
        draft.last("save")
        draft.branches, draft.is_open = (FAIL,), True
    die = f"{'+' if found['way'] == 'add' else '-'}1{found['die']}"
    _for_the_spell(draft, attack=die, save=die)


@clause(r"^(?:SELF or )?a creature SELF touch becomes invisible until the spell ends$")
def _vanish(draft: Draft, found: Found) -> None:
    _for_the_spell(draft, "invisible")


@clause(r"^anything TARGET is wearing or carrying is invisible as long as .*")
def _gear_too(draft: Draft, found: Found) -> None:
    draft.last("status", "invisible")


@clause(r"^the spell ends for a target that attacks or casts a spell$")
def _seen_again(draft: Draft, found: Found) -> None:
    draft.change(draft.last("status"), {"until": "attacks"})
    draft.remind("`clear` it when TARGET casts a spell")


@clause(r"^TARGET gains no benefit from cover for this save$")
def _no_cover(draft: Draft, found: Found) -> None:
    draft.assume(ORDINARY)
