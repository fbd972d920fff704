"""In a real browser, a second tap never acts on what came up under the finger."""

import time

import pytest
from msgspec import to_builtins

from tests.players import browser
from tests.players.browser import driver  # noqa: F401
from tests.players.loopback import serving, until
from vaelora_tracker.players.phones.messages import Button, PublicQuestion, SeatPanel, SentAnswer

FOES = tuple(Button(label=f"Rat {number}") for number in range(1, 7))
MOVES = (Button(label="Attack", targets=FOES), Button(label="Roar", targets=FOES, most=3))
OPTIONS = (Button(label="Dodge"), Button(label="Soak"))


def seated(**parts):
    return SeatPanel(name="Ana", token="first", **parts)


def asked(**parts):
    return seated(question=PublicQuestion(text="Roll", **parts))


LOBBY, TURN = SeatPanel(characters=("Ana", "Bo")), seated(moves=(*MOVES, Button(label="End turn")))
WAYS = [
    (LOBBY, ["Play a character"]),
    (LOBBY, ["Play a character", "Ana"]),
    (LOBBY, ["Play a character", "Back"]),
    (SeatPanel(name="Ana", code="47"), ["Cancel"]),
    (seated(), ["You are Ana"]),
    (seated(), ["You are Ana", "Stop playing Ana"]),
    (TURN, ["Attack"]),
    (TURN, ["Attack", "Rat 2"]),
    (TURN, ["Roar", "Rat 2"]),
    (TURN, ["Roar", "Rat 2", "Propose"]),
    (TURN, ["End turn"]),
    (seated(proposed="End turn"), ["Take it back"]),
    (asked(high=20, rolls=True), ["9"]),
    (asked(high=20, rolls=True), ["Roll for me"]),
    (asked(high=99), ["Send"]),
    (asked(options=OPTIONS), ["Dodge"]),
    (asked(options=OPTIONS, many=True), ["Dodge", "Send"]),
    (asked(high=6, is_mend=True), ["Leave it as it is"]),
    (seated(offers=OPTIONS), ["Dodge"]),
    (seated(offers=OPTIONS), ["Pass"]),
    (seated(sent=(SentAnswer(text="You sent 9.", change="retract"),)), ["Take it back"]),
    (seated(sent=(SentAnswer(text="You sent 9.", change="mend"),)), ["Ask for a mend"]),
]

# The page's own clock is held, so that a gap is exact however busy the machine is. The app is
# played by `fetch`, which brings the next question at once.
_SET_UP = """
source.close(); check = connect = () => {}; source = {close() {}};
window.now = 1e6; performance.now = () => now;
Object.defineProperty(Event.prototype, "timeStamp", {get: () => now});
window.fetch = async (_, {body}) => { sent.push(body); return {ok: window.isUp !== false}; };
window.show = (panel) => { now += 5e3; window.sent = []; takeSeat(null); takeSeat(panel); };
window.tap = (control) => {
  for (const field of document.querySelectorAll("input")) field.value = typed = "42";
  control.dispatchEvent(new PointerEvent("pointerdown", {bubbles: true}));
  control.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1}));
};
window.controls = () => [...byId("seat").querySelectorAll("button:enabled")];
window.press = (label) => {
  now += 5e3;
  tap(controls().find((one) => (one.firstChild.textContent || one.textContent) === label));
};
window.state = () => JSON.stringify([sent.length, byId("seat").innerHTML]);
"""
_SECOND_TAPS = """
const [panel, labels, next, gaps] = arguments, acted = [];
for (const gap of gaps) for (let place = 0; ; place++) {
  show(panel);
  labels.forEach(press);
  const first = controls().find((one) => one.getAttribute("aria-pressed") === "true");
  if (sent.length) { now += 20; takeSeat(next); now -= 20; }
  // A toggle brings no new panel, so only that same button can be under the finger.
  const under = (first && !sent.length ? [first] : controls())[place];
  if (!under) break;
  const before = state();
  now += gap;
  tap(under);
  if (state() !== before) acted.push([gap, under.textContent]);
}
return acted;
"""
NEXT = to_builtins(
    SeatPanel(name="Ana", token="second", question=asked(high=8, rolls=True).question)
)


@pytest.fixture
def page(driver, gm, path):  # noqa: F811
    with serving(path) as port:
        browser.visit(driver, f"http://127.0.0.1:{port}/", browser.PHONE)
        until(lambda: driver.execute_script("return source.readyState") == 1)
        yield driver
        driver.get("about:blank")


def test_every_button_ignores_a_second_tap_for_600_ms_and_no_longer(page):
    page.execute_script(_SET_UP)
    for panel, labels in WAYS:
        way = to_builtins(panel), labels, NEXT
        assert page.execute_script(_SECOND_TAPS, *way, [80, 150, 250, 310, 400, 500]) == [], labels
        assert page.execute_script(_SECOND_TAPS, *way, [700]), labels


def test_a_failed_send_keeps_the_number(page):
    page.execute_script(_SET_UP)
    page.execute_script(
        "isUp = false; show(arguments[0]); press('Send')", to_builtins(asked(high=99))
    )
    until(lambda: "Your 42 did not get through" in page.find_element("id", "seat").text)
    assert page.find_element("tag name", "input").get_attribute("value") == "42"


@pytest.mark.parametrize("gap", [0.08, 0.25, 0.5])
def test_a_real_double_touch_on_attack_picks_no_foe(page, gap):
    page.execute_script(
        "source.close(); connect = () => {}; window.sent = [];"
        "window.fetch = async (_, {body}) => sent.push(body); takeSeat(arguments[0])",
        to_builtins(TURN),
    )
    until(lambda: not page.find_elements("css selector", ".settling"))
    box = page.find_element("xpath", "//button[bdi='Attack']").rect
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    began = time.time()
    for when in (began, began + gap):
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            touch = {"type": kind, "touchPoints": points, "timestamp": when}
            page.execute_cdp_cmd("Input.dispatchTouchEvent", touch)
        until(lambda: "whom?" in page.find_element("id", "seat").text)
    until(lambda: not page.find_elements("css selector", ".settling"))
    assert page.execute_script(
        "return [sent, document.elementFromPoint(...arguments).innerText]", *point.values()
    ) == [[], "Rat 1"]
