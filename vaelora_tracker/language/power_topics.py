"""Explains the language of powers in a few lines a topic, for `help`."""

TOPICS = {
    "terms": (
        "A power's first part may list terms, with commas; `;` comes before each step.",
        "Price: the system's action words, `free`, `5 mana`, `1 COUNTER`.",
        "Limits: `1/turn`, `1/round`, `1/fight`, `1/rest`, `3/day`, `2 uses`, `cooldown 2`, "
        "`cooldown 1d4`, `recharge 5`.",
        "Also `3 targets`, `concentration`, `magic`, `when MOMENT`, and `always KEY=VALUE`.",
        "See `help steps`, `help values`, `help triggers` and `help status keys`.",
    ),
    "steps": (
        "A step is a command that changes combatants or rolls dice, or `say TEXT`.",
        "It names `self`, `target`, `enemies`, `allies`, `another`, `engaged`, `around`, "
        "`party`, `foes`, `@zone`, or anyone.",
        "It may begin with `hit:`, `miss:`, `pass:`, `fail:`, `hit by 2:`, `if target prone:`, "
        '`if not self bloodied:`, `if foes half down:` or `if "A question?":`.',
        "Also `on MARK:`, `if <a> >= <b>:`, `if target flanked:` and `3 times:`.",
        "Inside a blow: `harm`, `reroll`, `adjust`, `redirect`, `negate`, `succeed`, `retest`.",
    ),
    "values": (
        "In a power's step, `<KEY>` is a number from the owner's sheet or a counter, and "
        "`<target KEY>` one from the target's.",
        "Also `<dealt>`, `<taken>`, `<harm>`, `<margin>`, `<successes>`, `<slot>`, `<targets>`, a "
        "marked die's face, and `<choice>` after `choose a,b`.",
        "They take + - * /, brackets, min() and max(), as in `<(level+1)/2>d6`.",
    ),
    "triggers": (
        "`when` takes: fight starts, round starts, round ends, round 3, turn starts, turn ends, "
        "other turn ends, lair acts, uses, attacks, is attacked, rolls, would hit, would be hit, "
        "would be harmed, hits, misses, is hit, is missed, fails, harmed, healed, bloodied, "
        "falls, downs.",
        "`ally`, `enemy` or `anyone` may come first, and words may follow: `when harmed by fire`.",
        "With a price or `ask` it is an offer, for `use`; `auto` takes it, `off` silences it.",
    ),
    "boss phases": (
        "A phase is a power that fires once, as in `power drake Fury: when bloodied, 1/fight; "
        "status self enraged attack=+2`.",
        "Its steps may also `set self`, `add` foes or call them `back`. See `help steps`.",
    ),
    "potions": (
        "A potion is a power with uses, as in `power ana Draught: 2 uses; heal target 2`.",
        "`use draught ana` drinks one.",
    ),
    "hazards": (
        "A hazard is a power of the scene, as in `power scene Fire: when round ends; "
        "damage party 1`.",
        "For a test, put a `check` or `save` first, and `fail:` before what follows from it.",
    ),
    "reinforcements": (
        "Add them with `out`, and call them: `power scene Wave: when round 3; back w1,w2`.",
        "`add` works as a step too.",
    ),
    "status keys": (
        "Rolls: `attack=`, `defence=`, `check=`, `save=`, `against=` take ±N, ±1d4, adv or dis, "
        "as far as the system has them; `harm=+1d6` adds to hits.",
        "Over time: `damage=`, `heal=`, with `at=start|end|turn|turnend`.",
        "The sheet: any other key, as `ac=+2` or `resist=fire`.",
        "Endings: `until=used`, `round`, `fight`, `healed`, or a repeated test, as `until=con:10`.",
    ),
}
