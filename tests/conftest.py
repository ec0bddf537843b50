import gc
import os
import shutil
from multiprocessing import forkserver

import pytest
from hypothesis import settings

from bezzel.server.kernels import compile_kernels, warm_kernels
from services.core.logs import configure_logs
from tests.support.forking import fork_if_possible
from tests.support.in_process import open_client
from tests.support.processes import Role, embedded_service
from tests.support.servers import MissingProgram, Postgres, Redis
from tests.support.url_builders import share_url_builders
from worker.app import MAIN_NICENESS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
configure_logs("error")
Role.popen = staticmethod(fork_if_possible)
share_url_builders()


def pytest_configure(config):
    """Tests that compute would starve the main slots of their neighbours' services, unless they were as nice."""
    if hasattr(config, "workerinput"):
        forkserver.ensure_running()  # first, so that the services keep their usual priorities
        os.nice(MAIN_NICENESS)


def pytest_xdist_setupnodes():
    """Compile once, before several test processes all ask for the same kernels."""
    compile_kernels()


def pytest_collection_finish(session):
    if hasattr(session.config, "workerinput"):
        warm_kernels()  # or each shard that runs in a process of its own would load them
    gc.freeze()  # the collector need not walk thousands of tests again and again


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI skips nothing: {report.longrepr[-1]}"
    return report


def started(server_type, *options):
    try:
        server = server_type(*options)
    except MissingProgram as missing:
        pytest.skip(str(missing))
    with server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    yield from started(Postgres, "--fsync=off")  # the tests crash the server, but never the machine


@pytest.fixture(scope="session")
def redis():
    yield from started(Redis)


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    """Copying it is much quicker than migrating for each test. So is `migrated_postgres`."""
    folder = tmp_path_factory.mktemp("migrated")
    open_client(folder).context.database.close()
    return folder / "bezzel.sqlite"


@pytest.fixture(scope="session")
def migrated_postgres(tmp_path_factory, postgres):
    url = postgres.new_database()
    open_client(tmp_path_factory.mktemp("migrated"), database_url=url).context.database.close()
    return url.rpartition("/")[2]


@pytest.fixture
def database_url():
    """SQLite in the data folder. Folders of tests that need both databases override this with `each_database`."""


@pytest.fixture(params=["sqlite", "postgresql"])
def each_database(request):
    if request.param == "sqlite":
        yield None
        return
    postgres, template = map(request.getfixturevalue, ("postgres", "migrated_postgres"))
    with postgres.temporary_database(template=template) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def each_blank_database(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None


@pytest.fixture
def client(tmp_path, database_url, migrated_sqlite):
    """Flask's test client, plus `submit`, `work`, `refresh` and `solve`. Its `settings` can be changed."""
    if not database_url:
        shutil.copy(migrated_sqlite, tmp_path)
    client = open_client(tmp_path, database_url=database_url)
    yield client
    client.context.database.close()


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """A real `bezzel serve`, shared by the tests that do it no harm."""
    with embedded_service(tmp_path_factory.mktemp("service")) as running:
        yield running
