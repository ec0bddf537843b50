"""How soon one key's webhook arrives while another key's receivers hang: `python -m benchmarks.webhook_fairness`."""

import tempfile
import time
from contextlib import ExitStack, closing

from benchmarks.harness import print_table
from services.core.settings import Settings
from services.jobs.keys import create_key
from services.storage.database import Database
from tests.support.processes import embedded_service
from tests.support.receiver import Receiver
from tests.support.waiting import until

TINY = {"kind": "queens.count", "n": 4}
CASES = [(100, 1), (400, 6)]  # hanging deliveries, and the ports that they go to
HEAD_START_SECONDS = 3


def seconds_until_delivered(service, keys, deliveries, ports):
    def submit(key, urls):
        jobs = [TINY | {"webhook": url} for url in urls]
        service.http.post("/v1/batches", json={"jobs": jobs}, headers=keys[key]).raise_for_status()

    with ExitStack() as stack:
        receivers = [stack.enter_context(Receiver()) for _ in range(ports)]
        submit("hog", [f"{receivers[number % ports].url}/slow/{number}" for number in range(deliveries)])
        until(lambda: receivers[0].received)
        time.sleep(HEAD_START_SECONDS)
        hanging = sum(len(receiver.received) for receiver in receivers)
        submit("modest", [f"{receivers[0].url}/modest"])
        began = time.perf_counter()
        until(lambda: any(message.path == "/modest" for message in receivers[0].received), 120)
        return hanging, time.perf_counter() - began


def measure(deliveries, ports):
    with tempfile.TemporaryDirectory() as folder, embedded_service(folder, webhook_hosts="127.0.0.1") as service:
        service.solve(TINY)  # so that the others reuse its result, and end as they are submitted
        with closing(Database(Settings(data_dir=folder, database_url=None))) as database:
            keys = {name: {"Authorization": f"Bearer {create_key(database, name)}"} for name in ("hog", "modest")}
        return seconds_until_delivered(service, keys, deliveries, ports)


def main():
    rows = [(*case, *measure(*case)) for case in CASES]
    print_table(["One key's deliveries", "Ports", "Open and hanging", "Another key's wait, s"], rows)


if __name__ == "__main__":
    main()
