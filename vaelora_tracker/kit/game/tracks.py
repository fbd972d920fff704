"""Harm, healing, costs and rest, on a game's tracks."""

from collections.abc import Iterable, Sequence

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.harm import Amounts, incoming
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, listed, matches, pick, suggest
from vaelora_tracker.errors import Unknown
from vaelora_tracker.kit.game.figure import STABLE, Fight, Figure
from vaelora_tracker.kit.game.format import label
from vaelora_tracker.kit.game.rules import Rules


def read_type(rules: Rules, word: str) -> str:
    """Return the track that a word names. Any other word is a label, such as `fire`."""
    tracks = rules.game.track
    if word.lower() in tracks or (len(word) > 2 and matches(word, tracks)):
        return pick(word, tracks, "track")
    if "Did you mean" in (near := suggest(word, tracks, 0.8)):
        raise Unknown(f"No track is called `{word[:60]}`.{near}")
    return word.lower()


def _change(name: str, old: Figure, new: Figure) -> str:
    return f"{label(name)} {old.shown(name)} → {new.shown(name)} of {new.maximum(name)}"


def taken_from(who: Figure, harm: int) -> int:
    """Return what this much harm takes off their health, once past armour or a threshold."""
    formula = who.rules.game.track[who.rules.health].harm
    return max(who.work_out(formula, harm=harm), 0) if formula and harm else harm


def damage(
    fight: Fight,
    table: Table,
    who: Id,
    amounts: Amounts,
    source: Id | None,
    words: Sequence[str] = (),
) -> Fight:
    """Deal harm. What names a track comes off that outright, and the rest is one blow."""
    fight, who, amounts = incoming(fight, table, who, amounts, source, words)
    rules, by = fight[who].rules, fight.combatants.get(source or 0)
    blow = [(points, type) for points, type in amounts if type not in rules.game.track]
    losses = [
        (type, points, points, [type]) for points, type in amounts if type in rules.game.track
    ]
    if blow:
        harm, types = sum(points for points, _ in blow), [type for _, type in blow if type]
        losses.insert(0, (rules.health, harm, taken_from(fight[who], harm), types))
    for name, harm, loss, types in losses:
        old = fight[who]
        new = old.with_left(name, old.left(name) - loss)
        text = f" takes {harm} {listed(types) or 'damage'}"
        if loss != harm:
            text += f", which comes to {loss}"
        text += f": {_change(name, old, new)}"
        lost = old.left(name) - new.left(name)
        table.say_harm(new, text, target=new, amount=lost, source=by, types=types)
        fight = fight.put(new)
        if loss and new.state == STABLE and rules.game.track[name].down:
            fight = statuses.end(fight, table, who, lambda status: status.name == STABLE)
    return fight


def heal(fight: Fight, table: Table, who: Id, amount: int, type: str) -> Fight:
    old = fight[who]
    name = pick(type, old.rules.game.track, "track") if type else old.rules.health
    if old.is_dead:
        table.warn(f"{old.name} is dead; `clear {old.tag} dead` overrules that.")
        return fight
    new = old.with_left(name, old.left(name) + amount)
    table.say(new, f" heals: {_change(name, old, new)}", tone="good")
    return fight.put(new)


def settle(fight: Fight, table: Table) -> Fight:
    """End `stable` for whoever is up again."""
    for who in fight:
        if who.has(STABLE) and not who.is_down:
            fight = statuses.end(fight, table, who.id, lambda status: status.name == STABLE)
    return fight


def refill(fight: Fight, table: Table, some: Iterable[Id], period: str) -> Fight:
    for who in some:
        for name, track in fight[who].rules.game.track.items():
            old = fight[who]
            if track.fills == period and old.left(name) < old.maximum(name) and not old.is_dead:
                fight = heal(fight, table, who, old.maximum(name), name)
    return fight


def rest(fight: Fight, table: Table, *, who: Sequence[Id]) -> Fight:
    if fight.running and not table.chain.frames:
        table.warn("A rest comes between fights, and this one is still on.")
    for one in who:
        table.say(fight[one], " rests", tone="good")
        fight = refill(fight, table, [one], "day")
    return announce(fight, table, Moment("new day", others=tuple(who)))


def _lacks_actions(fight: Fight, who: Figure, amount: int) -> str:
    if who.most_actions is None or amount <= who.actions_left:
        return ""
    return f"That takes {counted(amount, 'action')}, and {who.name} has {who.actions_left}."


def _take_actions(fight: Fight, who: Figure, amount: int) -> Figure:
    taken = who.actions + amount
    return replace(who, actions=taken if who.rules.game.actions else min(taken, 1))


ACTION = Resource("action", _lacks_actions, _take_actions, is_action=True)
RESOURCES = {
    "action": ACTION,
    **{
        word: Resource(word, lambda *_: "", lambda _, who, amount: who, True)
        for word in ("bonus", "reaction")
    },
}


def as_cost(name: str) -> Resource:
    """Return a track, or a key that holds a whole number, as something that a power spends."""

    def left(who: Figure) -> int:
        return who.left(name) if name in who.rules.game.track else int(who.text(name))

    def lack(fight: Fight, who: Figure, amount: int) -> str:
        has = left(who)
        return f"That takes {amount} {name}, and {who.name} has {has}." if has < amount else ""

    def take(fight: Fight, who: Figure, amount: int) -> Figure:
        rest = max(left(who) - amount, 0)
        if name in who.rules.game.track:
            return who.with_left(name, rest)
        return replace(who, keys={**who.keys, name: str(rest)})

    return Resource(name, lack, take)
