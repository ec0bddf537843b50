import pytest

from services.kinds.registry import KINDS
from tests.support.rigged import Rig


@pytest.fixture
def database_url(each_database):
    return each_database


@pytest.fixture(autouse=True)
def rig(tmp_path, monkeypatch):
    rig = Rig(tmp_path)
    for name, kind in rig.kinds().items():
        monkeypatch.setitem(KINDS, name, kind)
    return rig
