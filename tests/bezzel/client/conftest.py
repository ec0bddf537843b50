import pytest

from bezzel import Client
from tests.flaky_proxy import FlakyProxy


@pytest.fixture
def proxy(service):
    with FlakyProxy(service.url) as running:
        yield running


@pytest.fixture
def client(proxy):
    with Client(proxy.url, api_key="", retry_seconds=10) as connected:
        yield connected


@pytest.fixture
def long_job(client):
    job = client.submit("queens.count", n=21)
    yield job
    client.delete(job)
