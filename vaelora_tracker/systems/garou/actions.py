"""The cost of acting, and the commands that need no challenge."""

from collections.abc import Sequence

from vaelora_tracker import limits
from vaelora_tracker.engine import costs
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import listed, pick
from vaelora_tracker.errors import Illegal, Unknown
from vaelora_tracker.systems.garou import health
from vaelora_tracker.systems.garou.sheet import TRAITS, Character, Fight, Form

ITEMS = ("weapon", "offhand", "shield", "armor")
_ALSO_CALLED = {"armour": "armor", "sword": "weapon", "gun": "weapon"}


def can_afford(who: Character) -> bool:
    if not who.actions or who.hastened < who.celerity:
        return True
    return who.actions < who.action_cap and who.left("rage") > 0


def _why_unable(who: Character) -> str:
    if who.down:
        return f"{who.name} is {health.state_text(who)}, and cannot act."
    return f"{who.name} is surprised, and cannot act this round." if who.surprised else ""


def _is_hastened(who: Character) -> bool:
    return bool(who.actions) and who.hastened < who.celerity


def _lacks_action(fight: Fight, who: Character, amount: int) -> str:
    for _ in range(amount):
        if not _is_hastened(who) and who.actions >= who.action_cap:
            return f"{who.name} is past the cap of {who.action_cap} actions a round."
        if not _is_hastened(who) and who.actions and not who.left("rage"):
            return f"{who.name} has no Rage for another action."
        who = _act(fight, who, 1)
    return _why_unable(who)


def _act(fight: Fight, who: Character, amount: int) -> Character:
    for _ in range(min(amount, limits.DICE)):
        if _is_hastened(who):
            who = replace(who, hastened=who.hastened + 1)
        else:
            who = replace(who.spending("rage") if who.actions else who, actions=who.actions + 1)
    return who


def _news(before: Character, after: Character) -> str:
    if rage := before.left("rage") - after.left("rage"):
        return f" spends {rage} Rage to act again: {after.left('rage')} left"
    return " acts with Celerity" if after.hastened > before.hastened else ""


def _lacks_celerity(fight: Fight, who: Character, amount: int) -> str:
    is_spent = 0 < who.celerity <= who.hastened
    return f"{who.name} has used all of this round's Celerity." if is_spent else ""


def _traits(name: str) -> Resource:
    def lack(fight: Fight, who: Character, amount: int) -> str:
        short = f"That takes {amount} {name.title()}, and {who.name} has {who.left(name)}."
        return short if who.left(name) < amount else ""

    return Resource(name.title(), lack, lambda _, who, amount: who.spending(name, amount))


ACTION = Resource("action", _lacks_action, _act, is_action=True, news=_news)
CELERITY = ACTION._replace(
    lack=_lacks_celerity, take=lambda _, who, n: replace(who, hastened=who.hastened + n)
)
RESOURCES = {"action": ACTION, **{name: _traits(name) for name in (*TRAITS, "rage")}}


def spend(fight: Fight, table: Table, actor: Id, celerity: bool) -> Fight:
    if not table.chain.is_free(actor) and (reason := _why_unable(fight[actor])):
        table.warn(reason)
    return costs.spend(fight, table, actor, CELERITY if celerity else ACTION)


def burn(fight: Fight, table: Table, who: Id, ability: str, purpose: str) -> Fight:
    before = fight[who]
    if not before.left(ability):
        table.warn(f"{before.name} has no level of {ability.title()} to burn.")
    after = before.spending(ability)
    table.say(after, f" burns {ability.title()} {purpose}: {after.left(ability)} left", tone="note")
    return fight.put(after)


def other(fight: Fight, table: Table, *, actor: Id, text: str = "") -> Fight:
    fight = spend(fight, table, actor, False)
    table.say(fight[actor], " acts", text and f": {text}")
    return fight


def kill(fight: Fight, table: Table, *, who: Id, celerity: bool = False) -> Fight:
    victim, killer = fight[who], table.actor
    if victim.dead:
        raise Illegal(f"{victim.name} is already dead.")
    if victim.state != "mortal":
        table.warn(
            f"A killing strike is for the mortally wounded; {victim.name} is {victim.state}."
        )
    if killer is not None and killer != who:
        fight = spend(fight, table, killer, celerity)
    table.say(victim, " dies of a killing strike", tone="harm")
    return fight.put(replace(victim, dead=True, clocks={}))


def shift(fight: Fight, table: Table, *, who: Sequence[Id], form: Form) -> Fight:
    for one in who:
        after = replace(fight[one], form=form)
        if not after.garou:
            table.warn(f"{after.name} is not Garou.")
        healing = "healing" if after.regenerates else "not healing"
        table.say(after, f" shifts to {form}", f" ({healing})" if after.marked else "")
        fight = fight.put(after)
    return fight


def refresh(fight: Fight, table: Table, *, who: Sequence[Id] = (), only: str = "") -> Fight:
    def group(name: str) -> str:
        return "traits" if name in TRAITS else "rage" if name == "rage" else "abilities"

    if not fight.combatants:
        raise Illegal("Nobody is here to refresh.")
    if fight.running and not table.chain.frames:
        table.warn("A refresh comes between fights, and this one is still on.")
    for one in [fight[one] for one in who] or list(fight):
        kept = {name: n for name, n in one.spent.items() if only and group(name) != only}
        back = [f"{n} {name.title()}" for name, n in one.spent.items() if name not in kept]
        table.say(one, f" regains {listed(back) or 'nothing'}", tone="good")
        fight = fight.put(replace(one, spent=kept))
    return fight if only else announce(fight, table, Moment("new day", others=tuple(who)))


def carried(who: Character) -> list[str]:
    has = (who.has_weapon or who.weapon, who.offhand is not None, who.shield, who.armor)
    return [item for item, held in zip(ITEMS, has, strict=True) if held or item in who.negatives]


def learn(fight: Fight, table: Table, *, actor: Id, who: Id, item: str) -> Fight:
    owner = fight[who]
    names = {name: name for name in ITEMS} | _ALSO_CALLED
    if owner.weapon:
        names.setdefault(owner.weapon.lower(), "weapon")
    word = pick(item, names, "item") if not "armo".startswith(item.lower()) else "armor"
    item = names[word]
    if item not in carried(owner):
        raise Unknown(f"{owner.name} has no {item}.")
    ability = "athletics" if item in ("shield", "armor") else "melee"
    if item == "weapon" and (owner.gun or word == "gun"):
        ability = "firearms"
    fight = burn(fight, table, actor, ability, "to size up an item")
    found = listed(owner.negatives.get(item, ()), most=100) or "none"
    table.say("Negative traits of ", owner, f"'s {item}: {found}")
    return fight
