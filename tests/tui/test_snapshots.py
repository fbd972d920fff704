"""Whole screens at a few key moments. After a change that is meant, look at the difference and run

pytest tests/tui/test_snapshots.py --snapshot-update
"""

import pytest

from tests.tui.driver import playing
from vaelora_tracker.storage.saves import snapshot as save_file
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import folders

ROUND_ONE = "start\nn\na b2 = 2 / 1\nn\n"
MOMENTS = {
    "a preview": ((80, 24), f"{ROUND_ONE}s o prone 2\na o"),
    "a question": ((80, 24), f"{ROUND_ONE}a t = 3\n"),
    "the sheets": ((120, 36), f"{ROUND_ONE}d b1 2"),
    "the form": ((80, 24), "edit t\n"),
}


@pytest.mark.parametrize("moment", MOMENTS)
async def test_the_screen(moment, snapshot, tmp_path):
    size, typed = MOMENTS[moment]
    fight = save_file.read(folders.shipped("saves") / "vaelora.toml")[1]
    save = Save.create(tmp_path / "demo.toml", "vaelora", seed=11, fight=fight)
    async with playing(save=save, size=size) as gm:
        await gm.type(typed)
        await gm.until(lambda: gm.rows[-1].strip() and ("answer" in gm.rows[-1]) == gm.is_asking)
        assert "\n".join(row.rstrip() for row in gm.rows) == snapshot
