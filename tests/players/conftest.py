import pytest

from tests.gm import GM
from vaelora_tracker.players.web.sharing import Sharing
from vaelora_tracker.session.session import Session


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fight.toml"


@pytest.fixture
def gm(path):
    gm = GM("rule pause=needed; add Ana pc init=3; add Orc init=2; start", path=path)
    yield gm
    gm.session.save.close()


@pytest.fixture
def sharing(gm):
    sharing = Sharing()
    gm.session = Session(gm.session.save, verbs=[sharing.verb])
    yield sharing
    sharing.close()
