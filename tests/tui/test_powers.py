from tests.tui.driver import playing

BOSS = (
    "add Ana pc hp=20 init=5 ac=10 hit=+20 damage=3; add Drake foe hp=30 init=9 ac=10; "
    "count drake legendary 3/3; count scene flood 2/6; start"
)


def boss_fight(**options):
    return playing(BOSS, ruleset="plain", demo=False, **options)


async def test_the_roster_says_when_a_power_comes_ready():
    async with boss_fight(size=(120, 36)) as gm:
        await gm.type("power drake Breath: cooldown 2; damage target 4\nuse breath ana\n")
        assert "Breath ready in round 3" in gm.prose
        assert "legendary 3/3" in gm.text
        assert "scene flood 2/6" in gm.text


async def test_an_offer_waits_above_the_prompt_until_a_click_types_it():
    async with boss_fight() as gm:
        await gm.type("power drake Tail: when harmed, 1 legendary; damage party 2\nd drake 1\n")
        assert "Drake may use Tail (1 legendary)" in "\n".join(gm.rows[-5:])
        await gm.click("may use Tail (1 legendary): ")
        await gm.type("\n")
        assert gm["Ana"]["hp"] == 18
        assert "◆ Drake may" not in gm.text


async def test_the_form_builds_a_power_from_choices_and_shows_its_line():
    line = "power d Bite: 1/turn; attack target; hit: status target held 2"
    async with boss_fight() as gm:
        await gm.type("power\nBite\t\t\t\t")
        await gm.press("right", "tab", "tab", "tab", "right")
        await gm.type("\t\t\t\theld\t2")
        assert line in gm.prose
        await gm.type("\n")
        assert gm.played[-1] == line


async def test_the_form_takes_its_choices_shortened():
    line = "power d Roar: when bloodied, bonus; save target will dc12; fail: damage target 1"
    async with boss_fight() as gm:
        await gm.type("power\nRoar\t\tbloo\tbo\t\t\t\twill\tdc12\t1\n")
        assert gm.played[-1] == line


async def test_a_power_that_does_nothing_is_not_kept_and_the_form_says_why():
    async with boss_fight() as gm:
        await gm.type("power\nRoar\n")
        assert "Say what it does" in gm.prose
        assert gm["Drake"]["powers"] == []


async def test_the_scenes_powers_are_named_on_the_roster_and_a_click_explains_them():
    async with boss_fight() as gm:
        await gm.type("power scene Wolves: when round 3; add 2 Wolf hp=5\n")
        await gm.click("flood 2/6, Wolves")
        assert "Wolves: In round 3" in gm.prose
