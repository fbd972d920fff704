from tests.tui.driver import playing
from vaelora_tracker.storage.saves import catalog


def names():
    return {save.name for save in catalog.listing()}


async def test_a_save_is_copied_renamed_deleted_and_had_back():
    catalog.new("Other", "vaelora").close()
    async with playing() as gm:
        before = names()
        for search, key, name in (("saves\nother", "ctrl+o", "Twin"), ("twin", "ctrl+r", "Heir")):
            await gm.type(search)
            await gm.press(key)
            await gm.type(f"{name}\n")
        await gm.type("heir")
        await gm.press("ctrl+d")
        assert names() == before
        await gm.type("bin\n\n")
        assert names() == before | {"Heir"}


async def test_the_open_save_is_not_deleted():
    async with playing() as gm:
        await gm.type("saves\n")
        await gm.press("ctrl+d")
        assert "open here" in gm.prose and gm.session.save.path.exists()
