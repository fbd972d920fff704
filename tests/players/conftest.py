import pytest

from tests.gm import GM


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fight.toml"


@pytest.fixture
def gm(path):
    gm = GM("rule pause=needed; add Ana pc init=3; add Orc init=2; start", path=path)
    yield gm
    gm.session.save.close()
