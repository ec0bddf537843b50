import threading
import time
from concurrent.futures import ThreadPoolExecutor

from services.jobs.context import Context
from worker.app import Runners

THREADS = 4


def test_slots_that_start_together_share_one_context(client, monkeypatch):
    opened, together = [], threading.Barrier(THREADS)

    def open_slowly(settings):
        opened.append(settings)
        time.sleep(0.05)
        return client.context

    def first_and_second_runner(_):
        together.wait()
        return runners.of_this_thread(), runners.of_this_thread()

    monkeypatch.setattr(Context, "open", open_slowly)
    runners = Runners(client.settings, client.runner.slot, lambda: False)
    with ThreadPoolExecutor(THREADS) as threads:
        pairs = list(threads.map(first_and_second_runner, range(THREADS)))
    assert len(opened) == 1
    assert all(first is second for first, second in pairs)
    assert len({first.slot.thread for first, _ in pairs}) == THREADS
