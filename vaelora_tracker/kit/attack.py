"""The pipeline of every attack: declare, pay, contest, harm, aftermath.

A system subclasses `Attack` with its contest and its numbers, and calls `resolve`. Distance,
moments, reactions and the using up of statuses are all dealt with here.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from functools import partial

from vaelora_tracker.engine import places
from vaelora_tracker.engine.aftermath import follow_up, is_followed
from vaelora_tracker.engine.fight import C, Fight, Id
from vaelora_tracker.engine.harm import announce_with
from vaelora_tracker.engine.moments import Moment, When, announce, is_heard
from vaelora_tracker.engine.stakes import Addition, Blow, Decision, Stake
from vaelora_tracker.engine.table import Table
from vaelora_tracker.kit.contest import Contest
from vaelora_tracker.powers import modifiers


class Attack(Contest[C]):
    """One attack in progress. Its methods are called in the order in which they stand."""

    is_melee = True
    """It needs the target within reach, and engages them."""
    stays = False
    """It is made from where the attacker stands, as a riposte is, and takes no step."""
    can_harm = True
    attack_keys: Collection[str] = ("attack", "dice")
    """The keys of statuses that its roll uses up, where they last `until=used`."""
    defence_keys: Collection[str] = ("against", "defence")
    """The same for a target, once the contest is settled."""
    harm_keys: Collection[str] = ("harm", "damage")
    """The same for the attacker, on a hit."""
    position: places.Position
    """Who is close and who afar, from `pay` on."""

    def __init__(self, attacker: Id, targets: Sequence[Id]) -> None:
        super().__init__(attacker)
        self.attacker, self.targets = attacker, list(dict.fromkeys(targets))
        self._afterwards: list[Callable[[Fight[C]], Fight[C]]] = []

    @abstractmethod
    def words(self, fight: Fight[C], target: Id) -> Collection[str]:
        """What a trigger or `only=` may ask of it. They may grow, as by `critical` or `dodge`."""

    def pay(self, fight: Fight[C], table: Table) -> Fight[C]:
        """Spend what it costs, and warn of each rule that it bends."""
        return fight

    def roll(self, fight: Fight[C], table: Table) -> Fight[C]:
        """Work out the attacker's dice afresh, and `throw` them once for all of `targets`."""
        return fight

    def defend(self, fight: Fight[C], table: Table, target: Id) -> Fight[C]:
        """`throw` a target's defence, if they roll one. After a `redirect` it is someone new."""
        return fight

    @abstractmethod
    def judge(self, fight: Fight[C], target: Id) -> Decision:
        """Whether it hits, as the rolls and the fight stand. It changes and logs nothing."""

    def tell(self, fight: Fight[C], table: Table, target: Id, decision: Decision) -> Fight[C]:
        """Log how the contest ended, and do what follows from that alone, such as a counter."""
        return fight

    @abstractmethod
    def harm(self, fight: Fight[C], table: Table, blow: Blow, decision: Decision) -> Fight[C]:
        """Do what a hit does, with the blow's `additions`. `engine.harm` applies its reductions."""

    def finish(self, fight: Fight[C], table: Table) -> Fight[C]:
        """Do what follows once every target is dealt with."""
        return fight

    def afterwards(self, table: Table, answer: Callable[[Fight[C]], Fight[C]]) -> None:
        """Put off what a target does back until the attack, or the power that makes it, is over."""
        frames = table.chain.frames
        own = next((frame for frame in frames if frame.owner == self.attacker), None)
        (own.afterwards if own else self._afterwards).append(answer)


def resolve(fight: Fight[C], table: Table, attack: Attack[C]) -> Fight[C]:
    """Make an attack, from its declaration to the last thing that follows from it."""
    attacker = attack.attacker
    fight, attack.position = places.approach(
        fight, table, attacker, attack.targets, is_melee=attack.is_melee, stays=attack.stays
    )
    fight = _declare(attack.pay(fight, table), table, attack)
    if not attack.targets:
        table.say(fight[attacker], "'s attack comes to nothing", tone="note")
        return fight
    if attack.is_melee:
        for target in attack.targets:
            fight = places.engage(fight, attacker, target)
    fight = attack.roll(fight, table)
    fight = _use_up(fight, table, attack, attacker, attack.attack_keys, attack.targets[0])
    for target in attack.targets:
        fight = meet(fight, table, attack, target)
    fight = attack.finish(fight, table)
    for answer in attack._afterwards:
        fight = answer(fight)
    if table.chain.hurts:
        fight = follow_up(fight, table, blames=True)
    return announce(fight, table, Moment("after test", attacker, tuple(attack.targets)))


def _declare(fight: Fight[C], table: Table, attack: Attack[C]) -> Fight[C]:
    """Let powers answer the attack before any dice, and keep the targets that it still has."""
    ruleset, attacker, before = table.ruleset, attack.attacker, fight
    if not (is_heard(fight, table, "attacks") or is_heard(fight, table, "is attacked")):
        return fight
    words = attack.words(fight, attack.targets[0])
    fight = announce(fight, table, Moment("attacks", attacker, tuple(attack.targets), words))
    left = []
    for target in attack.targets:
        blow, reached = Blow(attacker=attacker, target=target), list[Id]()
        while blow.target not in reached and not blow.is_negated:
            reached.append(blow.target)
            moment = Moment("is attacked", blow.target, (attacker,), words)
            fight = announce_with(fight, table, moment, Stake(tester=attacker, blow=blow))
        if not blow.is_negated:
            left.append(blow.target)
    if fight is not before:
        has_fallen = ruleset.is_down(fight[attacker]) and not ruleset.is_down(before[attacker])
        is_stopped = has_fallen or fight[attacker].out
        left = (
            [] if is_stopped else [who for who in left if not _is_gone(table, before, fight, who)]
        )
    attack.targets = list(dict.fromkeys(left))
    return fight


def _is_gone(table: Table, before: Fight[C], now: Fight[C], who: Id) -> bool:
    is_dead = table.ruleset.is_dead
    return bool(now[who].out) or (is_dead(now[who]) and not is_dead(before[who]))


def meet(
    fight: Fight[C], table: Table, attack: Attack[C], target: Id, passed: Collection[Id] = ()
) -> Fight[C]:
    """Settle a rolled attack against one target, deal its harm, and announce what came of it.

    A won counter is a blow the other way, and begins here. `passed` are those who have already sent
    this one on to someone else.
    """
    attacker, judge = attack.attacker, partial(attack.judge, target=target)
    rolled = len(attack.rolls)
    fight = attack.defend(fight, table, target)
    fight = attack.offer_rerolls(fight, table, judge, target)
    blow = Blow(attacker=attacker, target=target, can_harm=attack.can_harm)
    stake = Stake(
        tester=attacker,
        opponent=target,
        judge=judge,
        margin_counts=attack.margin_counts,
        defences=attack.rolls[rolled:],
        blow=blow,
    )
    decision = judge(fight)
    for when in _BEFORE_HARM:
        is_open = decision.won and blow.target == target and not blow.is_negated
        if is_open and is_heard(fight, table, when):
            before, moment = fight, _moment(when, fight, attack, target, decision)
            fight = announce_with(fight, table, moment, stake)
            decision = decision if fight is before else judge(fight)
    if blow.target not in (target, *passed):
        return _send_on(fight, table, attack, blow, target, passed)
    blow.target = target
    decision = decision._replace(values=attack.values(attacker))
    fight = attack.tell(fight, table, target, decision)
    fight = _use_up(fight, table, attack, target, attack.defence_keys, target)
    if decision.won:
        fight = _land(fight, table, attack, stake, decision)
    if (frame := table.chain.frame) and frame.owner == attacker:
        worded = decision._replace(words=attack.words(fight, target))
        frame.decisions.setdefault("attack", {})[target] = worded
    moments = []
    if is_followed(fight, table):
        moments = [_moment(when, fight, attack, target, decision) for when in _AFTER[decision.won]]
    chain, missed = table.chain, None if decision.won else Blow(attacker=attacker, target=target)
    outer, chain.stake = chain.stake, Stake(tester=attacker, blow=missed)
    fight = follow_up(fight, table, blames=True, blow=moments)
    chain.stake = outer
    if missed and missed.target not in (target, *passed):
        return _send_on(fight, table, attack, missed, target, passed)
    return fight


_BEFORE_HARM: tuple[When, ...] = ("would be hit", "would hit")
"""The defender goes first, so that no rider is spent on a hit that is turned aside."""
_AFTER: dict[bool, tuple[When, ...]] = {True: ("hits", "is hit"), False: ("misses", "is missed")}


def _use_up(
    fight: Fight[C], table: Table, attack: Attack[C], who: Id, keys: Collection[str], target: Id
) -> Fight[C]:
    """End what the attacker or the target had until a roll that these keys modify."""
    if not (fight[who].statuses or fight[who].all_powers):
        return fight
    other = target if who == attack.attacker else attack.attacker
    return modifiers.use_up(fight, table, who, keys, attack.words(fight, target), other)


def _moment(
    when: When, fight: Fight[C], attack: Attack[C], target: Id, decision: Decision
) -> Moment:
    is_attackers = when in ("would hit", "hits", "misses")
    who, other = (attack.attacker, target) if is_attackers else (target, attack.attacker)
    values = {**attack.values(who), "margin": decision.margin}
    return Moment(when, who, (other,), attack.words(fight, target), decision.margin, values=values)


def _send_on(
    fight: Fight[C], table: Table, attack: Attack[C], blow: Blow, first: Id, passed: Collection[Id]
) -> Fight[C]:
    if attack.is_melee:
        fight = places.engage(fight, attack.attacker, blow.target)
    return meet(fight, table, attack, blow.target, (*passed, first))


def _land(
    fight: Fight[C], table: Table, attack: Attack[C], stake: Stake, decision: Decision
) -> Fight[C]:
    chain, attacker, blow = table.chain, attack.attacker, stake.blow
    assert blow is not None
    if (frame := chain.frame) and frame.owner == attacker and frame.before_harm:
        outer, chain.stake = chain.stake, stake
        worded = decision._replace(words=attack.words(fight, blow.target))
        fight = frame.before_harm(fight, blow.target, worded)
        chain.stake = outer
    words = attack.words(fight, blow.target)
    if attack.can_harm and (lasting := modifiers.extra_harm(fight, fight[attacker], words)):
        blow.additions = (*[Addition(*one, is_joined=False) for one in lasting], *blow.additions)
    waiting, chain.landing = chain.landing, blow
    fight = attack.harm(fight, table, blow, decision)
    chain.landing = waiting
    return modifiers.use_up(fight, table, attacker, attack.harm_keys, words, blow.target)
