import json
import multiprocessing
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from api.access.cost import COSTLY_JSON_BYTES
from api.access.quotas import COMPUTE_PERMITS_PER_KEY, CostlyLock, Quota
from api.routes.checks import queens_grades
from services.core.errors import TooManyRequests
from services.core.limits import Limits
from tests.support.greedy import board_with_blocked
from tests.support.waiting import until

SMALL = {"kind": "queens.count", "n": 8}
LARGE_BODY = json.dumps(SMALL) + " " * COSTLY_JSON_BYTES


@pytest.fixture
def state(client):
    return client.application.extensions["bezzel"]


def send(client, path, body=None):
    """On a client of its own, for another thread."""
    return client.application.test_client().open(path, method="POST" if body else "GET", data=body)


def test_a_quota_holds_for_each_key_and_in_all_but_admits_one_request_of_any_size():
    quota = Quota(Limits(max_transfer_bytes=25, max_transfer_bytes_per_key=10), "max_transfer_bytes", "bytes")
    quota.take("a", 20)
    for owner, setting in (("a", "BEZZEL_MAX_TRANSFER_BYTES_PER_KEY"), ("b", "BEZZEL_MAX_TRANSFER_BYTES")):
        with pytest.raises(TooManyRequests) as refusal:
            quota.take(owner, 6)
        assert refusal.value.facts == {"setting": setting}
    quota.take("a", 4, held=20)
    quota.take("a", 6)
    quota.take("b", 10)


def test_costly_requests_queue_up_to_the_limit_and_small_ones_pass_them(client, state):
    client.settings.max_costly_requests_per_key = 2
    with ThreadPoolExecutor(3) as threads:
        with state.quotas.costly_lock.held():
            replies = [threads.submit(send, client, "/v1/estimates", LARGE_BODY) for _ in range(3)]
            (refused,) = until(lambda: [reply.result() for reply in replies if reply.done()])
            assert (refused.json["code"], refused.headers["Retry-After"]) == ("too_many_requests", "2")
            assert refused.json["setting"] == "BEZZEL_MAX_COSTLY_REQUESTS_PER_KEY"
            client.submit(SMALL)
        assert sorted(reply.result().status_code for reply in replies) == [200, 200, 429]


def test_reading_a_large_problem_or_drawing_a_large_page_is_costly_too(client, state):
    large = client.post("/v1/jobs", data=board_with_blocked(50_000)).json["links"]["self"]
    client.post(f"{large}/cancel")
    board = client.solve({"kind": "tiling.solve", "rows": 600, "cols": 600})["links"]["self"]
    state.quotas.costly_requests.take("", client.settings.max_costly_requests_per_key)
    for path in (large, "/v1/jobs", f"{board}/board.png", f"{board}/tiles?limit=100000"):
        assert client.get(path).status_code == 429, path
    assert client.get(f"{board}/tiles").status_code == 200
    assert client.delete(large).status_code == 204


def test_grading_holds_the_costly_lock_only_for_a_large_answer(client, state, monkeypatch):
    monkeypatch.setattr(queens_grades, "_grade", lambda *_: state.quotas.costly_lock._in_process.locked())
    small, large = {"board": "I give up."}, {"board": " " * COSTLY_JSON_BYTES}
    reply = client.post("/v1/queens/grades", json={"items": [small, large, small]})
    assert reply.json["grades"] == [False, True, False]


def test_whoever_waits_for_the_costly_lock_goes_before_one_who_gave_way():
    lock, order = CostlyLock(), []

    def take(name):
        with lock.held():
            order.append(name)

    with lock.held():
        threading.Thread(target=take, args=["waited"], daemon=True).start()
        until(lock._next_in_process.locked)
    take("gave way")
    assert order == ["waited", "gave way"]


def test_long_polls_hold_neither_their_bodies_nor_their_keys_compute_permits(client, state):
    body = json.dumps(SMALL | {"blocked": [[0, 0]] * 10_000})
    client.post("/v1/jobs", data=body)
    polls = COMPUTE_PERMITS_PER_KEY + 2
    tracemalloc.start()
    with ThreadPoolExecutor(polls) as threads:
        replies = [threads.submit(send, client, "/v1/jobs?wait=60", body) for _ in range(polls)]
        until(lambda: len(state.waiting_room._waiters) == polls)
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        client.work()
    assert {reply.result().json["state"] for reply in replies} == {"succeeded"}
    assert held < polls * 4 * len(body)  # parsed, it takes ten times its size


def test_the_costly_lock_is_shared_by_processes_and_outlives_a_killed_holder():
    lock, forking = CostlyLock(), multiprocessing.get_context("fork")
    is_held, has_passed = forking.Event(), threading.Event()

    def hold():
        with lock.held():
            is_held.set()
            threading.Event().wait()

    def follow():
        with lock.held():
            has_passed.set()

    holder = forking.Process(target=hold, daemon=True)
    holder.start()
    assert is_held.wait(30)
    threading.Thread(target=follow, daemon=True).start()
    assert not has_passed.wait(0.2)
    holder.kill()
    assert has_passed.wait(30)
