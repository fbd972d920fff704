"""The page in a real browser."""

import os

import pytest

from tests.players import browser
from tests.players.loopback import serving, until

KEY = "abcdefgh23456789"
sizes = pytest.mark.parametrize("size", [browser.PHONE, browser.TV], ids=["phone", "tv"])


@pytest.fixture(scope="module")
def driver():
    if lacking := browser.missing():
        is_required = os.environ.get("VAELORA_REQUIRE_BROWSER") == "1"
        (pytest.fail if is_required else pytest.skip)(f"This needs {lacking}.")
    with browser.chromium() as driver:
        yield driver


@pytest.fixture
def page(driver):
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
        until(lambda: "waiting for the save" in page["#stale"])
        away.rename(path)
        until(lambda: not page["#stale"])
    until(lambda: "reconnecting" in page["#stale"])
    assert page["#up"] == "Ana"
    gm("n")
    with serving(path, key=KEY, port=port):
        until(lambda: (page["#up"], page["#stale"]) == ("Orc", ""))


def test_after_sleep_it_does_not_trust_the_old_connection(page, gm, path):
    with serving(path) as port:
        page.open(port)
        # Asleep, the connection died without a word, and an hour went by.
        page("(source.onmessage = null, heard -= 3600e3)")
        gm("n")
        until(lambda: (page["#up"], page["#stale"]) == ("Orc", ""))


@sizes
@pytest.mark.parametrize("crowd", [3, 18, 80])
def test_nothing_spills_sideways_and_a_tv_shows_the_turn(page, gm, path, size, crowd):
    gm(f"add {'W' * 200} pc init=0; add {crowd} Goblin init=1" + "; n" * crowd)
    with serving(path) as port:
        page.open(port, size)
        assert page("document.documentElement.scrollWidth") == size[0]
        if size == browser.TV:
            assert page("document.documentElement.scrollHeight") == size[1]
            row = page("document.querySelector('li.up').getBoundingClientRect().toJSON()")
            panel = page("document.querySelector('#order').getBoundingClientRect().toJSON()")
            assert panel["top"] <= row["top"] < row["bottom"] <= panel["bottom"] + 1
