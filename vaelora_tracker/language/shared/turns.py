"""Starting, stepping through and ending a fight, and its house rules."""

from collections.abc import Iterator, Sequence
from functools import partial

from vaelora_tracker import limits
from vaelora_tracker.engine import order, rounds
from vaelora_tracker.engine.events import Event, Name, Outcome
from vaelora_tracker.engine.fight import C, Fight, Id
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.report import condition
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, listed, matches, pick
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.tokens import items, quote
from vaelora_tracker.language.verb import Arg, Scope, Suggestion, Verb


def start(fight: Fight[C], table: Table, *, surprised: Sequence[Id] = ()) -> Fight[C]:
    return rounds.start(fight, table, surprised)


def step_on(fight: Fight[C], table: Table, *, whole_round: str = "") -> Fight[C]:
    if fight.running:
        table.foresee(partial(table.ruleset.forecast, fight, bool(whole_round)))
    return rounds.finish_round(fight, table) if whole_round else rounds.advance(fight, table)


def end(fight: Fight[C], table: Table) -> Fight[C]:
    if not fight.running:
        raise Illegal("No fight is running. `remove foes` clears the foes.")
    ruleset = table.ruleset
    reasons = [f"{c.name} is dying" for c in fight if ruleset.is_dying(c)]
    if foes := order.standing(ruleset, fight, party=False):
        reasons.append(counted(len(foes), "foe still stands", "foes still stand"))
    if reasons:
        options = [Option("end", lambda: "clear the foes"), Option("fight", lambda: "play on")]
        text = f"{listed(reasons)}: end, or fight on?"
        if table.ask(Choice(text=text, options=options, default="end", fills="nothing")) != "end":
            return fight
    heading = f"The fight ends after {counted(fight.round, 'round')}"
    table.events.append(Event(spans=(heading,), tone="heading", ends=fight.round))
    after = rounds.end(fight, table)
    for who in fight:
        # The party as it goes on from here, so that only what lasts is named.
        left = after if who.id in after else fight
        now, name = condition(ruleset, left, left[who.id]), Name.of(who)
        spans = (name, f": dealt {who.dealt}, took {who.taken}; {now}")
        outcome = Outcome(who=name, dealt=who.dealt, taken=who.taken, condition=now)
        table.events.append(Event(spans=spans, tone="summary", outcome=outcome))
    if fled := [who for who in after.remembered if who.id in fight]:
        names = listed([who.name for who in fled])
        table.show(f"Remembered: {names}. `back {quote(fled[0].name)}` joins a later fight.")
    return after


def delay(fight: Fight[C], table: Table, *, actor: Id, turns: int = 0) -> Fight[C]:
    return rounds.delay(fight, table, actor, turns)


def act(fight: Fight[C], table: Table, *, who: Id) -> Fight[C]:
    if who not in fight.waiting:
        raise Illegal(f"{fight[who].name} is not delaying.")
    table.say(fight[who], " goes when this turn ends")
    return replace(fight, called=tuple(dict.fromkeys((*fight.called, who))))


def ready(fight: Fight[C], table: Table, *, actor: Id, text: str) -> Fight[C]:
    if not fight.running:
        raise Illegal("The fight has not started. Type `start`.")
    table.say(fight[actor], f" readies: {text} (`trigger {fight[actor].tag}` fires it)")
    fight = announce(fight, table, Moment("readies", actor))
    return fight.put(replace(fight[actor], readied=text))


def trigger(fight: Fight[C], table: Table, *, who: Id) -> Fight[C]:
    if not fight[who].readied:
        raise Illegal(f"{fight[who].name} has readied nothing.")
    table.say(fight[who], f"'s readied action fires: {fight[who].readied}", tone="turn")
    fight = announce(fight, table, Moment("is triggered", who))
    return replace(fight.put(replace(fight[who], readied="")), triggered=who)


def reorder(fight: Fight[C], table: Table, *, who: Id, where: str, beside: Id) -> Fight[C]:
    table.say(fight[who], f" now goes {where} ", fight[beside])
    return order.move(table.ruleset, fight, who, beside, before=where == "before")


def house_rule(fight: Fight[C], table: Table, *, settings: str = "") -> Fight[C]:
    rules = table.ruleset.house_rules
    if not settings:
        for rule in rules:
            others = ", ".join(value for value in rule.values if value != rule.of(fight))
            table.show(f"{rule.key}={rule.of(fight)} (or {others}): {rule.help}")
    for setting in items(settings.replace(" ", ",")):
        key, _, text = setting.partition("=")
        # The value may tell which rule a short key means.
        fitting = [r for r in matches(key, rules, lambda r: r.key) if matches(text, r.values)]
        rule = pick(key, fitting or rules, "house rule", lambda rule: rule.key)
        if not text:
            raise Malformed(f"Give it a value: {rule.key}={'|'.join(rule.values)}.")
        value = rule.value(text)
        table.say(f"House rule: {rule.key}={value}")
        fight = replace(fight, rules={**fight.rules, rule.key: value})
    return fight


def _settings(scope: Scope) -> Iterator[Suggestion]:
    for rule in scope.table.ruleset.house_rules:
        yield from (Suggestion(f"{rule.key}={value}", rule.help) for value in rule.values)


_SETTINGS = Arg(
    name="settings",
    shown="KEY=VALUE",
    form="phrase",
    read=lambda scope, raw: raw,
    optional=True,
    options=_settings,
)

VERBS = (
    Verb(
        "start",
        start,
        "Begin the fight. The surprised sit out round 1.",
        (args.key("surprised", args.whos("surprised", absent=True)),),
        example="start surprised=foes",
    ),
    Verb(
        "next",
        step_on,
        "Go to the next turn or phase; with `round`, run on to the next round.",
        (args.word("whole_round", "round"),),
        aliases=("n",),
    ),
    Verb("end", end, "End the fight: sum it up, clear the foes, keep the party as it stands."),
    Verb(
        "delay",
        delay,
        "Put off this turn until `act`, for so many TURNS, or until the turns run out.",
        (args.optional(args.number("turns", "TURNS", 1, limits.COMBATANTS)),),
        acts=True,
    ),
    Verb("act", act, "Let a delayer go as soon as this turn ends.", (args.who(),)),
    Verb("ready", ready, "Ready an action for `trigger`.", (args.text(),), acts=True),
    Verb("trigger", trigger, "Make a readied action's owner act the next command.", (args.who(),)),
    Verb(
        "order",
        reorder,
        "Move someone in the order for good.",
        (args.who(), args.one_of("where", "before", "after"), args.who("beside")),
    ),
    Verb("rule", house_rule, "Set a house rule of this save; alone, list them.", (_SETTINGS,)),
)
