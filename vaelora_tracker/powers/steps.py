"""Makes a power's steps in order, each for those whom its branches let through."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine import places, statuses
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.chain import Frame, TestKind
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id
from vaelora_tracker.engine.order import is_nearby, order, still_to_go
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import Asked
from vaelora_tracker.engine.stakes import Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, matches
from vaelora_tracker.errors import Illegal, OverLimit, Refusal
from vaelora_tracker.language import roles as role_names
from vaelora_tracker.language.action import Action, Selector
from vaelora_tracker.language.binding import sort_words
from vaelora_tracker.language.roles import Nobody
from vaelora_tracker.language.step import run_command
from vaelora_tracker.language.targets import choose_among
from vaelora_tracker.language.tokens import items, quote, split_setting, unquote
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers import values
from vaelora_tracker.powers.branches import Decisions, PowerFrame, Roles, Use, aim, let_through
from vaelora_tracker.powers.outline import GROUPS, StepOutline, command_of, outline_of

Made = dict[TestKind, dict[Id, Decision]]


class ChainTooLong(OverLimit):
    """Powers have set each other off past the limit."""


def frame_for(ruleset: Ruleset[Any], use: Use) -> PowerFrame:
    outline = outline_of(ruleset, use.power)
    return PowerFrame(
        use.owner,
        use.name,
        use.roles,
        use=use,
        outline=outline,
        is_triggered=use.is_triggered or use.offer is not None,
        concentrates=use.power.concentration,
        words=outline.at_stake,
        marks=outline.marks,
        values={**use.values, "targets": len(use.roles.get("target", ()))},
        words_left=list(use.words),
    )


def run_action(fight: Fight[C], table: Table, action: Action) -> Fight[C]:
    """Runs an action whose values are filled in, for the owner of the innermost frame."""
    owner, command = table.chain.frames[-1].owner, command_of(table.ruleset, action)
    if table.secret:
        command = command._replace(secret=True)
    outer = table.actor, table.secret
    try:
        if owner != SCENE or not command.verb.acts or SCENE in fight:
            table.actor = owner if owner in fight else None
            return run_command(fight, command, table)
        table.actor = SCENE
        fight = run_command(fight.put(_scene_with_sheet(table)), command, table)
        fight = statuses.owner_leaves(fight, table, SCENE)
        return replace(fight, combatants={c.id: c for c in fight if c.id != SCENE})
    except Asked:
        outer = table.actor, table.secret  # They tell whose question it is, and whether secret.
        raise
    finally:
        table.actor, table.secret = outer


def blank_sheet(table: Table, who: Id, name: str) -> Any:
    ruleset = table.ruleset
    return ruleset.edited(None, ruleset.blank(who, name, (), table), (), table)


def _scene_with_sheet(table: Table) -> Any:
    """Returns the scene with a blank sheet, which it borrows for one attack of its own."""
    return replace(blank_sheet(table, SCENE, "The scene"), tag="scene", hidden=True, init=0)


# Before any step is made


def could_run(fight: Fight[Any], table: Table, use: Use, *, is_sure: bool = False) -> bool:
    """Whether any step would be made, as far as can be told before the first is.

    With `is_sure`, one that hangs on an ally's being beside the target does not count.
    """
    frame = frame_for(table.ruleset, use)
    steps = []
    for step in frame.outline.steps:
        if is_sure and step.step.minds_flanking:
            continue
        try:
            roles = (
                None if step.follows_test else let_through(fight, table, frame, step, asks=False)
            )
        except Refusal:
            roles = use.roles  # The step will say what is wrong with it.
        if roles is not None and all(roles.get(role) for role in step.roles - {"another"}):
            steps.append(step)
    return not use.power.steps or (bool(steps) and not lacks_anyone(fight, table, use, steps))


def lacks_anyone(fight: Fight[Any], table: Table, use: Use, steps: Sequence[StepOutline]) -> bool:
    """Whether these steps are all for groups such as `enemies`, and those are all empty."""
    acting = [step for step in steps if not step.is_told and not step.follows_test]
    if not acting or not all(s.who and all(w.kind in GROUPS for w in s.who) for s in acting):
        return False
    table.chain.frames.append(Frame(use.owner, use.name, use.roles))
    try:
        return not any(
            _members(Scope(fight, table), one, absent=step.verb.name != "out" and not step.harms)
            for step in acting
            for one in step.who
        )
    except Refusal:
        return False
    finally:
        table.chain.frames.pop()


def _members(scope: Scope, selector: Selector, *, absent: bool = False) -> tuple[Id, ...]:
    word = selector.word if selector.most is None else selector.kind
    try:
        return role_names.find(scope, quote(word), absent=absent)
    except Nobody:
        return ()


def with_target(fight: Fight[Any], table: Table, use: Use) -> Use:
    """Asks whom it is for, if it needs someone and has nobody."""
    ruleset, who = table.ruleset, fight.holder(use.owner)
    outline = outline_of(ruleset, use.power)
    needs = {"ally": "ally" in outline.roles, "target": outline.needs_target}
    for role in [role for role, is_needed in needs.items() if is_needed]:
        if use.roles.get(role):
            continue
        is_for_friend = role == "ally" or outline.helps
        some = _candidates(ruleset, fight, who, is_for_friend)
        if is_for_friend:
            some.sort(key=lambda c: (c.id == who.id) == (role == "ally"))
        if not some:
            raise Nobody(f"Nobody is left for {use.name}. Name a target.")
        text = f"{who.name}, {use.name}: which {role}?"
        chosen = choose_among(fight, table, some, text, is_recalled=not use.is_triggered)
        use = use._replace(roles={**use.roles, role: (chosen,)})
    return use


def _candidates(
    ruleset: Ruleset[Any], fight: Fight[Any], owner: Combatant, is_for_friend: bool
) -> list[Any]:
    is_gone = ruleset.is_dead if is_for_friend else ruleset.is_down
    side = [c for c in fight.present if (c.in_party == owner.in_party) == is_for_friend]
    some = [c for c in side if c.id != SCENE and not is_gone(c)]
    return some if owner.id == SCENE else places.nearest_first(ruleset, fight, owner, some)


def takes(scope: Scope, step: StepOutline, word: str) -> bool:
    """Whether a word that was left over in `use` means something to this step."""
    verb = step.verb
    if verb.name == "choose":
        return bool(matches(unquote(word), items(step.action.text)))
    if verb.name == "use" or _clears_any(step):
        return True
    if not verb.test:
        return False
    if setting := split_setting(word):
        return bool(matches(setting[0], [arg.key for arg in verb.args if arg.key]))
    if fold(word) in scope.table.ruleset.attack_qualities and verb.test == "attack":
        return True
    if any(arg.is_word and arg.fits(word) for arg in verb.args):
        return True
    try:
        unfilled = sort_words(verb, step.sample.text).places
    except Refusal:
        return False
    options = [one for arg in unfilled if not arg.is_who for one in arg.options(scope)]
    return bool(matches(unquote(word), [o if isinstance(o, str) else o.text for o in options]))


def _clears_any(step: StepOutline) -> bool:
    return step.verb.name == "clear" and step.action.words[-1:] == ("any",)


# Making the steps


def make_steps(
    fight: Fight[C], table: Table, frame: PowerFrame
) -> tuple[Fight[C], Made, list[range]]:
    """Returns the fight, how the first tests came out, and the places in the log of the attacks."""
    ruleset, steps, owner = table.ruleset, frame.outline.steps, frame.owner
    first: Made = {}
    attacks: list[range] = []
    inherited, was_down = frame.before_harm, _is_down(ruleset, fight, owner)
    for place, step in enumerate(steps):
        if step.changes_blow:
            continue
        frame.place, frame.decisions, logged = place, {}, len(table.events)
        riders = frame.outline.riders[place]
        frame.before_harm = partial(_ride, table, frame, riders) if riders else inherited
        if not (place and step.verb.acts and not was_down and _is_down(ruleset, fight, owner)):
            fight = _attempt(fight, table, frame, step)
        if step.verb.test == "attack":
            attacks.append(range(logged, len(table.events)))
        # A test that was skipped must not let an earlier one's branches through.
        if test := step.verb.test:
            frame.latest[test] = frame.nearest = frame.decisions.get(test, {})
        elif frame.decisions:
            frame.latest |= frame.decisions
            frame.nearest = next(reversed(frame.decisions.values()))
        first = frame.decisions | first
    frame.before_harm = None
    while frame.afterwards:
        fight = follow_up(frame.afterwards.pop(0)(fight), table, blames=True)
    return fight, first, attacks


def _is_down(ruleset: Ruleset[Any], fight: Fight[Any], owner: Id) -> bool:
    return owner in fight and ruleset.is_down(fight[owner])


def _ride(
    table: Table,
    frame: PowerFrame,
    riders: Sequence[StepOutline],
    fight: Fight[Any],
    target: Id,
    decision: Decision,
) -> Fight[Any]:
    """Makes the `harm` steps of an attack that has hit this target, before its blow lands."""
    tested: Decisions = {target: decision}
    use = frame.use._replace(roles={**frame.use.roles, "target": (target,)})
    within = replace(
        frame, use=use, latest={**frame.latest, "attack": tested}, nearest=tested, before_harm=None
    )
    table.chain.frames.append(within)
    try:
        for step in riders:
            if (roles := let_through(fight, table, within, step)) is not None:
                aim(within, roles)
                fight = run_action(fight, table, _filled(fight, table, within, step))
    finally:
        table.chain.frames.pop()
    return fight


def _attempt(fight: Fight[C], table: Table, frame: PowerFrame, step: StepOutline) -> Fight[C]:
    """Makes one step. One that is refused is skipped if it was triggered, or is not the first."""
    chain, use, logged = table.chain, frame.use, len(table.events)
    seen, hurts, hurt_before = chain.seen, list(chain.hurts), len(chain.all_hurts)
    try:
        roles = let_through(fight, table, frame, step)
        return fight if roles is None else _make(fight, table, frame, step, roles)
    except Nobody:
        return fight
    except Refusal as refusal:
        is_later = isinstance(refusal, Illegal) and step is not frame.outline.steps[0]
        if isinstance(refusal, places.OutOfReach):
            is_later = frame.has_acted
        if (
            not (use.is_triggered or is_later)
            or table.is_reading
            or isinstance(refusal, ChainTooLong)
        ):
            raise
        del table.events[logged:], chain.all_hurts[hurt_before:]
        chain.seen, chain.hurts = seen, hurts
        if frame.has_acted or not isinstance(refusal, places.OutOfReach):
            owner = "the scene" if use.owner == SCENE else fight[use.owner].name
            table.warn(f"{use.name}, of {owner}, skips `{step.action}`: {refusal}")
        return fight


def _make(
    fight: Fight[C], table: Table, frame: PowerFrame, step: StepOutline, roles: Roles
) -> Fight[C]:
    ruleset, use = table.ruleset, frame.use
    if "another" in step.roles and not roles.get("another"):
        frame.another = (_ask_for_another(fight, table, frame, step),)
        roles = {**roles, "another": frame.another}
    if step.verb.test == "attack" and frame.has_acted:
        # A later attack of the same power passes over those whom an earlier one has killed.
        alive = [w for w in roles.get("target", ()) if w in fight and not ruleset.is_dead(fight[w])]
        roles = {**roles, "target": tuple(alive)}
    words = _take_words(Scope(fight, table), frame, step) if frame.words_left else ()
    is_first_test = step.is_test and not frame.latest
    frame.is_free = not (use.as_attack and is_first_test)
    chosen = len(table.choices)
    if step.step.times:
        fight = _repeat(fight, table, frame, step, roles, words)
    elif step.is_for_each and len(roles.get("target", ())) > 1:
        for target in roles["target"]:
            fight = _make_once(fight, table, frame, step, {**roles, "target": (target,)}, words)
    else:
        fight = _make_once(fight, table, frame, step, roles, words)
    is_recalled = is_first_test or step.verb.name == "choose" or _clears_any(step)
    if use.is_triggered or not is_recalled:
        # A word in the recalled line would go to the first test, whichever it was for.
        table.keep_out_of_history(chosen)
    return fight


def _take_words(scope: Scope, frame: PowerFrame, step: StepOutline) -> list[str]:
    taken = [word for word in frame.words_left if takes(scope, step, word)]
    if step.verb.name == "choose":
        del taken[1:]
    for word in taken:
        frame.words_left.remove(word)
    return taken


def _repeat(
    fight: Fight[C],
    table: Table,
    frame: PowerFrame,
    step: StepOutline,
    roles: Roles,
    words: Sequence[str],
) -> Fight[C]:
    """Deals the step round its targets in turn, passing over those who have fallen to it."""
    ruleset, start = table.ruleset, fight
    aim(frame, roles)
    times = min(values.number(fight, table, frame, step.step.times), limits.REPEATS)
    queue = deque(roles.get("target", ()) if "target" in step.roles else ())
    for _ in range(times):
        within = {**roles, "target": (queue[0],)} if queue else roles
        earlier = {kind: dict(made) for kind, made in frame.decisions.items()}
        fight = _make_once(fight, table, frame, step, within, words)
        for kind, made in earlier.items():
            frame.decisions[kind] |= {who: one for who, one in made.items() if one.won}
        if _is_down(ruleset, fight, frame.owner) and not _is_down(ruleset, start, frame.owner):
            break
        if queue:
            who = queue.popleft()
            if who in fight and not (step.harms and ruleset.is_down(fight[who])):
                queue.append(who)
            elif not queue:
                break
    return fight


def _make_once(
    fight: Fight[C],
    table: Table,
    frame: PowerFrame,
    step: StepOutline,
    roles: Roles,
    words: Sequence[str],
) -> Fight[C]:
    aim(frame, roles)
    action, last_id = _filled(fight, table, frame, step), fight.last_id
    if step.some:
        frame.roles = {**roles, **_so_many(Scope(fight, table), frame, action)}
    if words and _clears_any(step):
        action = replace(action, words=action.words[:-1])
    is_own_test = step.verb.test == "attack" or bool(step.verb.test and step.is_on_self)
    frame.is_first_test = is_own_test and not frame.has_rolled
    fight = run_action(fight, table, action.with_words(*words))
    frame.has_rolled, frame.has_acted = frame.has_rolled or is_own_test, True
    if frame.concentrates and step.verb.name == "add":
        fight = fight.put(*(replace(c, held_by=frame.owner) for c in fight if c.id > last_id))
    fight = table.ruleset.settle(fight, table)
    return follow_up(places.settle(fight, table), table, blames=True)


def _filled(fight: Fight[Any], table: Table, frame: PowerFrame, step: StepOutline) -> Action:
    if not step.action_reads:
        return step.action
    if values.CHOICE in step.action_reads and not frame.choice:
        raise Nobody("Nothing has been chosen.")
    return values.filled(fight, table, frame, step.action, frame.choice)


def _ask_for_another(fight: Fight[Any], table: Table, frame: PowerFrame, step: StepOutline) -> Id:
    """Asks whom `another` means: a friend for a step that helps, and else a foe."""
    ruleset, use, owner = table.ruleset, frame.use, fight.holder(frame.owner)
    named = [who for role in ("target", "ally") for who in use.roles.get(role, ()) if who in fight]
    sides = [_candidates(ruleset, fight, owner, side) for side in (step.helps, not step.helps)]
    some, others = ([c for c in side if c.id not in (owner.id, *named)] for side in sides)
    if step.verb.name == "redirect":
        some = [*some, *others]
    if not some:
        raise Nobody(f"Nobody else is left for {use.name}.")
    if named:
        some.sort(key=lambda who: not is_nearby(who, fight[named[0]]))
    text = f"{owner.name}, {use.name}: who else?"
    return choose_among(fight, table, some, text, is_recalled=not use.is_triggered)


def _so_many(scope: Scope, frame: PowerFrame, action: Action) -> Roles:
    """Fills roles such as `allies:2`: those named in `use` first, then whoever acts soonest."""
    fight, table = scope
    soonest = [who.id for who in still_to_go(table.ruleset, fight)] if fight.running else []
    later = [who.id for who in order(table.ruleset, fight)]
    ranked = dict.fromkeys(
        (*frame.use.roles.get("target", ()), *soonest, *later, *fight.combatants)
    )
    found = {}
    for selector in [one for one in action.who if one.most is not None]:
        members = _members(scope, selector)
        found[fold(selector.word)] = tuple(w for w in ranked if w in members)[: selector.most]
    return found
