"""Commands that need a service of their own: one with no worker at first, and which may send webhooks."""

import signal

from tests.support.processes import Api, Role
from tests.support.receiver import Receiver
from tests.support.waiting import until


def test_work_says_that_it_has_no_worker_and_its_webhook_is_sent_again(offline, terminal, tmp_path, monkeypatch):
    with Receiver() as receiver:
        settings = {"data_dir": tmp_path / "own", "webhook_hosts": receiver.host}
        assert Role("migrate", **settings).launch().process.wait(120) == 0
        with Api("api", "--port", 0, **settings) as api:
            monkeypatch.setenv("BEZZEL_URL", api.url)
            command = terminal(f"count 4..5 --webhook {receiver.url}", url=api.url)
            command.await_text(r"queens.count n=\d .*waiting: no workers")
            command.await_text("No worker is running")
            command.process.send_signal(signal.SIGINT)
            batch_id = command.await_text(r"bezzel jobs watch (\w+)\n")[1]
            assert [row["result"] for row in offline("jobs list").rows] == ["waiting: no workers"] * 2
            assert "workers\t0\n" in offline("status").out

            with Role("worker", **settings):
                until(lambda: "delivered" in offline("jobs show", batch_id).err, 120)
                assert offline("jobs redeliver", batch_id).status == 0
                until(lambda: len(receiver.received) == 2)
    first, again = receiver.received
    assert (first.headers["webhook-id"], first.body) == (again.headers["webhook-id"], again.body)
