"""Spends a resource, the same way in every system."""

from vaelora_tracker.engine.fight import C, Fight, Id
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.table import Table


def is_waived(fight: Fight[C], table: Table, who: Id, resource: Resource) -> bool:
    return resource.is_action and (not fight.running or table.chain.is_free(who))


def spend(fight: Fight[C], table: Table, who: Id, resource: Resource, amount: int = 1) -> Fight[C]:
    """Spends it. What cannot be afforded is done all the same, with a warning."""
    if is_waived(fight, table, who, resource):
        return fight
    if lack := resource.lack(fight, fight[who], amount):
        table.warn(lack)
    after = resource.take(fight, fight[who], amount)
    if resource.news and (text := resource.news(fight[who], after)):
        table.say(after, text, tone="note")
    return fight.put(after)
