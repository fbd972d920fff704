"""Runs a power: pays for it, names it in the log, makes its steps, and sums them up by target."""

from collections.abc import Sequence
from typing import Any

from vaelora_tracker import limits as sizes
from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.events import Event, Name, Span, Thrown
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Offer
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Part
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sight import is_seen
from vaelora_tracker.engine.sources import Asked
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import signed
from vaelora_tracker.powers import costs, counters, limits, statuses, steps
from vaelora_tracker.powers.branches import PowerFrame, Use
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.text import Cost, read_power

MOST_TRIED = 100
"""How many powers a preview follows, so that a key is never kept waiting."""
_MOST_NAMED = 8


def run(fight: Fight[C], table: Table, use: Use) -> Fight[C]:
    """Runs a power. A trigger that finds nothing to do leaves no trace, and spends nothing."""
    chain, start, outer = table.chain, fight, table.chain.frame
    _check_chain(table, use)
    begun, seen = len(table.events), chain.seen
    marks = len(table.results), len(table.choices), len(table.warnings)
    is_secret = _is_secret(fight.holder(use.owner), use.name)
    is_unseen = is_secret or not is_seen(fight.holder(use.owner))
    is_step = chain.is_free(use.owner) and not use.is_triggered
    price = due(table.ruleset, fight, use._replace(as_attack=True) if is_step else use)
    frame = _frame(table, fight, use, price)
    fight = _pay(fight, table, use, price)
    chain.frames.append(frame)
    try:
        if use.power.concentration:
            fight = statuses.concentrate(fight, table, use.owner, use.name, is_secret=is_secret)
        if not use.is_triggered or use.power.costs or use.is_chosen:
            fight = _declare(fight, table, frame)
        stepped = len(table.events)
        if not frame.is_negated:
            fight, decisions, attacks = steps.make_steps(fight, table, frame)
            _fold_by_target(table.events, stepped, frame, attacks)
            if isinstance(outer, PowerFrame) and outer.owner == use.owner and not use.is_triggered:
                outer.decisions |= decisions
                outer.has_rolled = frame.has_rolled
    except Asked:
        table.secret |= is_secret  # The question is then kept from the players' phones.
        raise
    finally:
        chain.frames.pop()
    is_idle = use.is_triggered and use.power.steps and not (frame.has_acted or frame.is_negated)
    if is_idle and marks == (len(table.results), len(table.choices), len(table.warnings)):
        del table.events[begun:]
        chain.seen = seen
        return start
    fight = limits.roll_cooldown(fight, table, use.owner, use.name, use.power)
    fight = statuses.after_use(fight, table, use)
    if is_unseen:
        table.keep_secret(begun)
    if outer and use.is_triggered:
        outer.set_off.append(range(begun, len(table.events)))
    return fight


def _frame(table: Table, fight: Fight[Any], use: Use, price: Sequence[Cost]) -> PowerFrame:
    ruleset, outer = table.ruleset, table.chain.frame
    frame = steps.frame_for(ruleset, use)
    frame.hurts_before = len(table.chain.all_hurts)
    who = fight.holder(use.owner)
    frame.takes_action = use.as_attack or any(
        resource.is_action
        for _, word in price
        if (resource := costs.resource_of(ruleset, who, word))
    )
    level = costs.slot_level(price)
    if isinstance(outer, PowerFrame) and outer.owner == use.owner and not use.is_triggered:
        frame.takes_action, frame.has_rolled = outer.takes_action, outer.has_rolled
        frame.concentrates |= outer.concentrates
        frame.before_harm = outer.before_harm
        level = level or outer.values.get("slot", 0)
    if level:
        frame.values = {**frame.values, "slot": level}
    return frame


def _declare(fight: Fight[C], table: Table, frame: PowerFrame) -> Fight[C]:
    use = frame.use
    words = (use.name, *(word for word in ("magic", "concentration") if word in use.power.terms))
    level = {"their slot": frame.values.get("slot", 0)}
    moment = Moment("uses", use.owner, use.roles.get("target", ()), words, values=level)
    frame.is_declared = True
    fight = announce(fight, table, moment)
    frame.is_declared = False
    return fight


def _is_secret(who: Combatant, name: str) -> bool:
    if name in who.powers:
        return name in who.secret_powers
    return any(status.secret and name in status.powers for status in who.statuses)


def _check_chain(table: Table, use: Use) -> None:
    chain = table.chain
    chain.fired = chain.fired + 1 if chain.frames else 1
    if chain.fired == MOST_TRIED:
        table.foresee(_stop_the_preview)
    if len(chain.frames) >= sizes.CHAIN or chain.fired > chain.most_fired:
        names = list(dict.fromkeys([*(frame.name for frame in chain.frames), use.name]))
        limit = f"{sizes.CHAIN} deep" if chain.fired <= chain.most_fired else "of powers in all"
        raise steps.ChainTooLong(
            f"{', '.join(names[:4])}: this chain of powers is over the limit {limit}. "
            "Give one a limit such as `1/turn`, or make it `off`."
        )


def _stop_the_preview() -> str:
    """Ends a dry run, as a question does. A command that is really run never calls this."""
    text = f"It sets off {MOST_TRIED} powers or more, which are not followed here."
    raise Asked(Choice(text=text, options=(), default=""))


# Paying


def due(ruleset: Ruleset[Any], fight: Fight[Any], use: Use) -> list[Cost]:
    who = _payer(fight, use)
    return costs.price(ruleset, who, use.power, acts=not use.as_attack, slot=use.slot)


def _payer(fight: Fight[Any], use: Use) -> Combatant:
    """Its owner, with those counters that have filled since it was offered as they then were."""
    who = fight.holder(use.owner)
    for name, left in use.offer.counters.items() if use.offer else ():
        if name in who.counters:
            who = counters.with_counter(who, name, replace(who.counters[name], left=left))
    return who


def is_available(ruleset: Ruleset[Any], fight: Fight[Any], use: Use) -> bool:
    """Whether it is ready, and affordable."""
    who = _payer(fight, use)
    if limits.why_unready(who, use.name, use.power):
        return False
    return not use.power.costs or not costs.lack(ruleset, fight, who, due(ruleset, fight, use))


def as_use(ruleset: Ruleset[Any], fight: Fight[Any], offer: Offer) -> Use | None:
    """Returns the use that takes a waiting offer, or None if it can no longer be taken."""
    if offer.owner != SCENE and offer.owner not in fight:
        return None
    if (text := fight.holder(offer.owner).all_powers.get(offer.power)) is None:
        return None
    roles = {
        "target": tuple(who for who in offer.targets if who in fight),
        "ally": (offer.ally,) if offer.ally is not None and offer.ally in fight else (),
    }
    power = read_power(text)
    use = Use(offer.owner, offer.power, power, roles, values=offer.values)
    use = use._replace(offer=offer, is_chosen=True)
    return use if is_available(ruleset, fight, use) else None


def _pay(fight: Fight[C], table: Table, use: Use, price: Sequence[Cost]) -> Fight[C]:
    owner, name, power, *_ = use
    if why := limits.why_unready(fight.holder(owner), name, power):
        table.warn(f"{name} is not ready: {why}.")
    owed = price
    if use.offer and use.offer.counters:
        fight, owed = _pay_from_before(fight, use.offer, price)
    # A trigger inside its owner's own step still takes its action.
    table.chain.frames.append(Frame(owner, name, is_free=False))
    fight = costs.pay(fight, table, owner, owed)
    table.chain.frames.pop()
    counts = not (use.offer and use.offer.is_renewed)
    fight = limits.use_up(fight, owner, name, power, counts=counts)
    table.say(*heading(table.ruleset, fight, use, price), tone="power")
    return fight


def _pay_from_before(
    fight: Fight[C], offer: Offer, price: Sequence[Cost]
) -> tuple[Fight[C], list[Cost]]:
    """Pays from what was left on counters that have filled since. Returns what is still owed."""
    who, left, owed = fight.holder(offer.owner), dict(offer.counters), []
    for cost in price:
        if (name := costs.counter_of(who, cost.word) or "") in left:
            left[name] = max(left[name] - cost.amount, 0)
        else:
            owed.append(cost)
    offers = (
        replace(other, counters=left) if other.owner == offer.owner and other.counters else other
        for other in fight.offers
    )
    return replace(fight, offers=tuple(offers)), owed


def heading(
    ruleset: Ruleset[Any], fight: Fight[Any], use: Use, price: Sequence[Cost] | None
) -> list[Part]:
    """Says who uses what on whom, and what it cost. `fight` is as it stands once that is paid."""
    who, outline = fight.holder(use.owner), outline_of(ruleset, use.power)
    parts = [limits.as_part(who), f"{':' if use.is_triggered else ' uses'} {use.name}"]
    is_aimed = outline.needs_target or not (outline.acts or use.is_triggered or use.offer)
    targets = use.roles.get("target", ()) if is_aimed else ()
    for place, target in enumerate(targets[:_MOST_NAMED]):
        parts += [", " if place else " on ", fight[target]]
    if len(targets) > _MOST_NAMED:
        parts.append(f" and {len(targets) - _MOST_NAMED} more")
    if price is None:
        return parts
    notes = costs.in_words(ruleset, who, price)
    if left := limits.left(who, use.name, use.power):
        notes.append(f"{left} left")
    elif not (use.power.cooldown and use.power.cooldown.groups):
        notes.append(limits.why_unready(who, use.name, use.power))
    return [*parts, f" ({'; '.join(filter(None, notes))})"] if any(notes) else parts


# One row of the log for each target


def _fold_by_target(
    events: list[Event], begun: int, frame: Frame, attacks: Sequence[range]
) -> None:
    """Fold the events from `begun` on, if they tell of several. `attacks` are those steps' events.

    The folded events stay in the record, with their whole arithmetic.
    """
    if len(events) - begun < 3:
        return
    owner, others_own = frame.owner, {place for some in frame.set_off for place in some}
    own = [at for at in range(begun, len(events)) if events[at].spans and at not in others_own]
    places: dict[Name, list[int]] = {}
    latest: Name | None = None
    for place in own:
        event = events[place]
        names = [span for span in event.spans if isinstance(span, Name)]
        others = list({name.id: name for name in names if name.id != owner}.values())
        if event.tone in ("warning", "power") or event.folded or len(others) > 1:
            latest = None
            continue
        if others:
            latest = next((name for name in places if name.id == others[0].id), others[0])
        elif (event.roll or names) and not (event.roll and any(place in step for step in attacks)):
            latest = None
        if latest:
            places.setdefault(latest, []).append(place)
    if len(places) < 2 or all(len(some) == 1 for some in places.values()):
        return
    rows = [_row(name, [events[place] for place in some]) for name, some in places.items()]
    for place in [place for some in places.values() for place in some]:
        events[place] = replace(events[place], folded=True)
    # The rows follow any roll that they share, such as the damage, but not what they set off.
    folded = [place for some in places.values() for place in some]
    shared = [p + 1 for p in own if p < max(folded) and events[p].roll and not events[p].folded]
    at = min([max([min(folded), *shared]), *others_own])
    events[at:at] = rows


def _row(target: Name, events: Sequence[Event]) -> Event:
    spans: list[Span] = [target]
    for event in events:
        spans.append("; " if len(spans) > 1 else ": ")
        if event.roll:
            spans.append(_roll_text(event.roll))
            continue
        first, *rest = event.spans
        said = rest if isinstance(first, Name) and first.id == target.id else event.spans
        for place, span in enumerate(said):
            is_opening = not place and isinstance(span, str)
            text = str(span).lstrip(": ")
            spans.append(text[:1].lower() + text[1:] if is_opening else span)
    return Event(
        spans=tuple(spans),
        tone="harm" if any(event.harm and event.harm.amount for event in events) else "plain",
        secret=any(event.secret for event in events),
    )


def _roll_text(roll: Thrown) -> str:
    faces = " ".join(roll.face_texts())
    if faces == str(roll.total):
        return f"{roll.kind} {faces}"
    if roll.total is None or not roll.faces:
        result = roll.result if roll.total is None else roll.total
        return f"{roll.kind} {faces + ' → ' if faces else ''}{result}"
    modifier = roll.total - sum(face for face, counts in zip(roll.faces, roll.counted) if counts)  # noqa: B905
    return f"{roll.kind} {faces}{f' {signed(modifier)}' if modifier else ''} → {roll.total}"
