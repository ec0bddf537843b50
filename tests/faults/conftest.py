import pytest

from tests.faults.scene import SETTINGS, Scene
from tests.support.cluster import Cluster
from tests.support.processes import embedded_service
from tests.support.rigged import Rig


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path)


@pytest.fixture
def settings(request):
    """A test changes them with the mark `settings`."""
    mark = request.node.get_closest_marker("settings")
    return SETTINGS | (mark.kwargs if mark else {})


@pytest.fixture
def embedded(tmp_path, rig, settings):
    with embedded_service(tmp_path / "data", command=rig.command, **settings) as service:
        yield Scene(rig, service, service)


@pytest.fixture
def cluster(postgres, redis, rig, settings):
    with Cluster(postgres, redis, command=rig.command, **settings) as cluster:
        yield Scene(rig, cluster.api, cluster.add_worker(), cluster)


@pytest.fixture(params=["embedded", "cluster"])
def scene(request):
    return request.getfixturevalue(request.param)
