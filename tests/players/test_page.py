"""The page in a real browser."""

import pytest

from tests.players import browser
from tests.players.browser import driver  # noqa: F401
from tests.players.loopback import serving, until

KEY = "abcdefgh23456789"
sizes = pytest.mark.parametrize("size", [browser.PHONE, browser.TV], ids=["phone", "tv"])


@pytest.fixture
def page(driver):  # noqa: F811
    class Page:
        def open(self, port, size=browser.PHONE, key=""):
            browser.visit(driver, f"http://127.0.0.1:{port}/{key}", size)

        def __call__(self, expression):
            return driver.execute_script(f"return {expression}")

        def __getitem__(self, selector):
            """The text that can be seen there."""
            found = f"document.querySelector({selector!r})"
            return self(f"{found}.hidden ? '' : {found}.innerText")

    yield Page()
    driver.get("about:blank")
    problems = [entry for entry in driver.get_log("browser") if entry["source"] != "network"]
    assert problems == []


@sizes
def test_it_follows_the_fight_and_undo(page, gm, path, size):
    with serving(path) as port:
        page.open(port, size)
        assert (page["#up"], page["#next"], page["#stale"]) == ("Ana", "Next: Orc", "")
        gm("n; s ana prone; ana: 3 = 5,6,1")
        until(lambda: "2 successes" in page["#rolls"])
        assert page["#up"] == "Orc"
        assert "prone" in page["#order"]
        gm("undo; undo; undo")
        until(lambda: page["#up"] == "Ana")
        assert page["#rolls"] == ""
        assert "prone" not in page["#order"]


@sizes
def test_markup_in_a_name_stays_text(page, gm, path, size):
    first, later = "</script><script>hit=1</script>", "<img src=x onerror=hit=1>"
    gm(f'rename ana "{first}"')
    with serving(path) as port:
        page.open(port, size)
        assert page["#up"] == first
        gm(f'rename orc "{later}"; o: d20; s a "<b>bold</b>"')
        until(lambda: "<b>bold</b>" in page["#order"])
        assert page["#next"] == f"Next: {later}"
        assert later in page["#rolls"]
        assert (
            page("[window.hit, document.querySelector('main :is(img, b, script)')]") == [None] * 2
        )


@sizes
def test_it_says_when_it_is_stale_and_comes_back_by_itself(page, gm, path, size):
    with serving(path, key=KEY) as port:
        page.open(port, size, KEY)
        away = path.rename(path.with_name("away"))
        until(lambda: "waiting for the GM's save" in page["#stale"])
        away.rename(path)
        until(lambda: not page["#stale"])
    until(lambda: "reconnecting" in page["#stale"])
    assert page["#up"] == "Ana"
    gm("n")
    with serving(path, key=KEY, port=port):
        until(lambda: (page["#up"], page["#stale"]) == ("Orc", ""))


def test_it_is_stale_while_the_gms_app_cannot_save(page, gm, path):
    with serving(path) as port:
        page.open(port)
        path.write_text(path.read_text(encoding="utf-8") + "# From another laptop\n", "utf-8")
        assert gm("n").session.save.problem
        until(lambda: page["#stale"])
        gm("save overwrite")
        until(lambda: (page["#up"], page["#stale"]) == ("Orc", ""))


def test_it_says_when_its_link_has_been_replaced(page, path, gm):
    with serving(path, key=KEY) as port:
        page.open(port, key=KEY)
    with serving(path, key=KEY[::-1], port=port):
        until(lambda: "Ask the GM for the new one" in page["#stale"])


def test_after_sleep_it_does_not_trust_the_old_connection(page, gm, path):
    with serving(path) as port:
        page.open(port)
        # Asleep, the connection died without a word, and an hour went by.
        page("(source.onmessage = null, heard -= 3600e3)")
        gm("n")
        until(lambda: (page["#up"], page["#stale"]) == ("Orc", ""))


def test_a_seventh_tab_loads(page, gm, path, driver):  # noqa: F811
    first = driver.current_window_handle
    with serving(path) as port:
        for _ in range(7):
            driver.switch_to.new_window("tab")
            page.open(port)
            until(lambda: page("source && source.readyState") == 1)
        for tab in set(driver.window_handles) - {first}:
            driver.switch_to.window(tab)
            driver.close()
    driver.switch_to.window(first)


_FITS = """[...document.querySelectorAll('#order li')].every((row) => {
    const [inner, outer] = [row, row.parentNode].map((one) => one.getBoundingClientRect());
    return inner.right <= outer.right + 1 && inner.bottom <= outer.bottom + 1;
})"""


@pytest.mark.parametrize("foes", [[f"Foe{chr(97 + n)}" for n in range(20)], ["80 Goblin"]])
def test_everyone_fits_a_tv_and_nothing_spills_sideways_on_a_phone(page, gm, path, foes):
    gm(f"add {'W' * 200} pc init=0; add 3 Hero pc init=4; s party prone; count party arrows 20")
    gm(";".join(f"add {foe} init=1" for foe in foes))
    with serving(path) as port:
        page.open(port, browser.TV)
        assert page(_FITS)
        assert page("document.documentElement.scrollHeight") == browser.TV[1]
        assert page("parseFloat(getComputedStyle(order).fontSize)") >= 18
        for size in (browser.PHONE, browser.PHONE_ON_ITS_SIDE):
            page.open(port, size)
            assert page("document.documentElement.scrollWidth") <= size[0]
            assert page("parseFloat(getComputedStyle(order).fontSize)") >= 16


def long_named_crowd(gm):
    gm('rename ana "Anastasia of the Seven Fords"; add 4 "Brother Aldous" pc init=2; remove orc')
    for name in ("Second Wind", "Healing Draught", "Burning Hands", "Shield of Faith", "Riposte"):
        gm(f"power party {name}: 2 uses; heal target 1")
    gm("s party prone; count party arrows 14/20")
    for letter in "abcdefghijklmnopqrst":
        gm(f'add "Venerable Arch{letter}mage of the Northern Wastes" foe init=2.5')


def test_long_names_and_many_powers_fit_a_tv_whoever_is_up(page, gm, path):
    long_named_crowd(gm)
    with serving(path) as port:
        page.open(port, browser.TV)
        top = page("order.offsetTop")
        for up in ("Anastasia", "Venerable"):
            until(lambda up=up: up in page["#up"])
            assert page(_FITS)
            assert page("parseFloat(getComputedStyle(order).fontSize)") >= 16
            assert page("next.getBoundingClientRect().right") <= browser.TV[0]
            assert page("order.offsetTop") == top
            gm("n")


def test_a_phone_has_the_latest_roll_in_sight_above_a_long_order(page, gm, path):
    long_named_crowd(gm)
    gm("ana: 3 = 5,6,1")
    with serving(path) as port:
        for size in (browser.PHONE, browser.PHONE_ON_ITS_SIDE):
            page.open(port, size)
            assert page("rolls.firstChild.getBoundingClientRect().bottom") <= size[1]


def test_twenty_five_keep_their_order_on_a_tv_and_a_list_by_kind_says_so(page, gm, path):
    gm("add 4 Hero pc init=9; s party prone; s party dazed 2; count party arrows 20")
    gm(";".join(f"add {('Gravehound', 'Zealot')[n % 2]} foe init={n}" for n in range(19)))
    with serving(path) as port:
        page.open(port, browser.TV)
        assert (page["#order-title"], page(_FITS)) == ("ORDER", True)
        gm(";".join(f"add {('Rat', 'Cur')[n % 2]} foe init={n + 20}" for n in range(60)))
        until(lambda: "BY KIND" in page["#order-title"])
        assert "unhurt: #1" in page["#order"]


@sizes
def test_it_draws_the_field(page, gm, path, size):
    gm("map gate yard; add Imp foe zone=yard; add Lurker foe hidden; engage ana orc")
    with serving(path) as port:
        page.open(port, size)
        assert page["#field"].split("\n")[::2] == [
            "gate next to yard",
            "Ana vs Orc",
            "yard next to gate",
            "Imp",
        ]
