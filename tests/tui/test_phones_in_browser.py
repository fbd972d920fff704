"""An evening in a real browser: the GM's app, two phones and a TV, all on loopback."""

import asyncio

from tests.players import browser
from tests.players.browser import driver  # noqa: F401
from tests.players.loopback import free_port
from tests.tui.driver import playing, prepared
from vaelora_tracker.storage.saves.save import Save

FIGHT = (
    "rule pause=needed; add Ana pc init=9 health=6 attack=7; add Rat dr=9;"
    "add Bo pc init=2 health=6 dodge=3 soak=1; add Orc init=5 attack=3; start"
)
_NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})"
_BUTTON = "//*[@id='seat'][not(contains(@class, 'settling'))]//button[not(@disabled)][bdi='{}']"


class Device:
    """A window of its own. The browser is driven from a thread, so that the app runs on."""

    def __init__(self, chromium, url, size, *, is_tv=False):
        self.chromium = chromium
        chromium.switch_to.new_window("window")
        self.window = chromium.current_window_handle
        if is_tv:
            source = {"source": _NO_STORAGE}
            chromium.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", source)
        browser.visit(chromium, url, size)

    async def do(self, action):
        def run():
            self.chromium.switch_to.window(self.window)
            return action(self.chromium)

        return await asyncio.to_thread(run)

    async def until(self, holds):
        async with asyncio.timeout(60):
            while not (found := await self.do(holds)):
                await asyncio.sleep(0.05)
        return found

    async def shows(self, text, where="main"):
        script = f"return !stale.innerText && document.querySelector('{where}').innerText"
        await self.until(lambda page: text in (page.execute_script(script) or ""))

    async def tap(self, *labels):
        for label in labels:
            path = _BUTTON.format(label)
            [button] = await self.until(lambda page, path=path: page.find_elements("xpath", path))
            await self.do(lambda page, button=button: button.click())


async def take(gm, text):
    await gm.until(lambda: text in gm.text)
    await asyncio.sleep(0.5)
    await gm.press("ctrl+t")


async def test_two_phones_and_a_tv_through_a_reload_a_sleep_an_undo_and_a_restart(driver):  # noqa: F811
    save, port = prepared(FIGHT, demo=False), free_port()
    async with playing(save=save) as gm:
        await gm.type(f"share play port={port}\n")
        # A browser keeps storage by host, so these two names of this machine are two phones.
        ana = Device(driver, f"http://127.0.0.1:{port}/", browser.PHONE)
        bo = Device(driver, f"http://localhost:{port}/", browser.PHONE_ON_ITS_SIDE)
        tv = Device(driver, f"http://127.0.0.1:{port}/", browser.TV, is_tv=True)
        for phone, name in ((ana, "Ana"), (bo, "Bo")):
            await phone.tap("Play a character", name)
            await take(gm, f"asks to play {name}")

        await ana.tap("Attack", "Rat 1")
        await take(gm, "Ana proposes")
        await ana.shows("Roll 7 dice")
        await ana.do(lambda page: page.refresh())
        await ana.tap("3")
        await tv.shows("3 successes", "#rolls")
        await gm.press("ctrl+z")
        await tv.until(lambda page: not page.find_element("id", "rolls").text)

        await bo.do(lambda page: page.minimize_window())
        await bo.until(lambda page: page.execute_script("return source.readyState == 2"))
        await gm.type("orc: a bo = 2\n")
        await bo.do(lambda page: page.maximize_window())
        await bo.tap("Dodge", "Roll for me")
        await tv.shows("Bo dodge against Orc", "#rolls")

    await ana.until(lambda page: page.find_element("id", "stale").text)
    async with playing(save=Save.open(save.path)) as gm:
        await gm.type("share play\n")
        await ana.shows("Your turn")
        await ana.tap("End turn")
        await take(gm, "Ana proposes")
        await tv.shows("Orc", "#up")
        await tv.shows("Play a character", "#seat")
        await bo.shows("You are Bo")
