import socket
import ssl
import subprocess
import threading
import time
from email.utils import formatdate

import pytest
from pydantic import ValidationError
from standardwebhooks import WebhookVerificationError

from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.jobs.keys import create_key, revoke_key
from services.jobs.maintenance.clock import correct_future_times
from services.jobs.notifying.webhooks import posting
from services.jobs.notifying.webhooks.attempts import (
    LONGEST_RETRY_AFTER_SECONDS,
    Outcome,
    begin_attempts,
    record_outcome,
)
from services.jobs.notifying.webhooks.deliveries import sweep_deliveries
from services.jobs.notifying.webhooks.hosts import require_allowed
from services.storage.database import NOW
from tests.support.receiver import Receiver
from tests.support.waiting import until
from worker.webhooks import MOST_TO_A_URL, WebhookSender

TINY = {"kind": "queens.count", "n": 4}


@pytest.fixture
def receiver(client, monkeypatch):
    monkeypatch.setattr("worker.webhooks.POLL_SECONDS", 0.01)
    with Receiver() as running:
        client.settings.webhook_hosts = running.host
        yield running


def send_all(client):
    sender = WebhookSender(client.context)
    until(lambda: sender.step() or not sender.under_way)


def secret_of(client, **options):
    return client.get("/v1/webhooks/secret", **options).json["secret"]


def use_new_key(client, name, adopt=False):
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_key(client.context.database, name, adopt)}"


def is_signed_by(message, secret):
    try:
        return bool(message.verified(secret))
    except WebhookVerificationError:
        return False


def seconds_until_due(client):
    with client.context.database.reading() as connection:
        now = connection.scalar(NOW)
    return client.sql("SELECT due_at FROM deliveries")[0].due_at - now


def test_a_job_and_a_batch_are_told_with_the_feeds_events_and_a_true_signature(client, receiver):
    secret = secret_of(client)
    body = {"jobs": [TINY | {"webhook": f"{receiver.url}/job"}, TINY], "webhook": f"{receiver.url}/batch"}
    batch = client.post("/v1/batches", json=body).json
    assert batch["webhook"]["state"] == "waiting"
    client.work()
    job = client.read(f"/v1/jobs/{batch['job_ids'][0]}")
    assert job["webhook"]["state"] == "pending"
    send_all(client)
    events = {event["job_id"]: event for event in client.read("/v1/events")["events"]}
    told = {"/job": events[job["id"]], "/batch": events[None]}
    assert {message.path: message.verified(secret) for message in receiver.received} == {
        path: {"type": event["type"], "timestamp": event["created_at"], "data": event} for path, event in told.items()
    }
    assert [client.refresh(subject)["webhook"]["state"] for subject in (job, batch)] == ["delivered"] * 2


def test_each_key_has_its_own_secret_until_it_is_revoked(client, receiver):
    keyless, database = secret_of(client), client.context.database
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_key(database, 'lab')}"
    client.solve(TINY | {"webhook": receiver.url})
    send_all(client)
    assert receiver.received[0].verified(secret := secret_of(client))
    with pytest.raises(WebhookVerificationError):
        receiver.received[0].verified(keyless)
    revoke_key(database, "lab")
    assert secret_of(client, headers={"Authorization": f"Bearer {create_key(database, 'lab')}"}) != secret


def test_retries_start_soon_back_off_over_a_day_and_follow_no_redirect(client, receiver):
    receiver.status = 307
    job = client.solve(TINY | {"webhook": f"{receiver.url}/here"})
    pauses = []
    while send_all(client) or (webhook := client.refresh(job)["webhook"])["state"] == "pending":
        correct_future_times(client.context)
        pauses.append(seconds_until_due(client))
        client.sql("UPDATE deliveries SET due_at = 0")
    assert pauses == sorted(pauses)
    assert 0 < pauses[0] < 10
    assert sum(pauses) > 86_400
    assert (webhook["state"], webhook["attempts"]) == ("failed", len(receiver.received))
    assert "307" in webhook["last_error"]
    assert len({(message.path, message.headers["webhook-id"]) for message in receiver.received}) == 1


def test_gone_ends_the_retries(client, receiver):
    receiver.status = 410
    job = client.solve(TINY | {"webhook": receiver.url})
    send_all(client)
    assert client.refresh(job)["webhook"]["state"] == "failed"


def test_a_slow_receiver_delays_no_other_and_is_cut_off(client, receiver, monkeypatch):
    client.solve(TINY)
    client.submit_batch([TINY | {"webhook": f"{receiver.url}/slow"}] * 300)
    other = client.submit(TINY | {"webhook": f"{receiver.url}/other"})
    sender = WebhookSender(client.context)
    until(lambda: sender.step() or client.refresh(other)["webhook"]["state"] == "delivered")
    assert len(sender.under_way) == MOST_TO_A_URL
    assert client.sql("SELECT count(*) FROM deliveries WHERE last_error IS NOT NULL") == [(0,)]

    client.sql("DELETE FROM deliveries")
    monkeypatch.setattr("services.jobs.notifying.webhooks.posting.REPLY_SECONDS", 0.2)
    job = client.submit(TINY | {"webhook": f"{receiver.url}/slow"})
    send_all(client)
    assert "did not answer" in client.refresh(job)["webhook"]["last_error"]


def test_keys_that_hog_a_host_leave_room_for_another(client, receiver, monkeypatch):
    monkeypatch.setattr("worker.webhooks.MOST_AT_ONCE", 16)
    monkeypatch.setattr("services.jobs.keys.CACHE_SECONDS", 0.001)
    client.solve(TINY)
    sender = WebhookSender(client.context)
    for hog in range(6):  # more than there are places for
        use_new_key(client, f"hog{hog}")
        client.submit_batch([TINY | {"webhook": f"{receiver.url}/slow/{path}"} for path in range(20)])
        sender.step()
    held = list(sender.under_way)
    assert len(held) <= 16 + 1
    use_new_key(client, "other")
    other = client.submit(TINY | {"webhook": receiver.url})
    until(lambda: sender.step() or client.refresh(other)["webhook"]["state"] == "delivered")
    assert sender.under_way == held


def test_a_busy_receiver_is_left_alone_as_it_asks_up_to_a_limit(client, receiver):
    job = client.solve(TINY | {"webhook": receiver.url})
    for status, asked, expected in [
        (429, "120", 120),
        (503, formatdate(time.time() + 1000, usegmt=True), 1000),
        (503, "9" * 400, LONGEST_RETRY_AFTER_SECONDS),
        (429, "soon", 5),
        (429, "0", 5),
        (500, "120", 5),
    ]:
        receiver.status, receiver.retry_after = status, asked
        client.act(job, "webhook/redeliver")
        send_all(client)
        correct_future_times(client.context)
        assert expected - 30 < seconds_until_due(client) <= expected + 0.01
        assert client.sql("SELECT delay FROM deliveries")[0].delay >= 5


def test_a_slow_lookup_does_not_hold_an_attempt_past_its_deadline(client, receiver, monkeypatch):
    client.settings.webhook_hosts = "localhost"
    job = client.solve(TINY | {"webhook": f"http://localhost:{receiver.server_port}"})
    released, look_up = threading.Event(), socket.getaddrinfo

    def slow_look_up(host, *arguments, **options):
        if host in ("localhost", b"localhost"):
            released.wait()
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", slow_look_up)
    monkeypatch.setattr(posting, "REPLY_SECONDS", 0.2)
    try:
        send_all(client)
    finally:
        released.set()
    assert "did not answer" in client.refresh(job)["webhook"]["last_error"]


def test_a_private_authority_is_trusted_only_through_the_variable_in_the_manual(client, tmp_path, monkeypatch):
    certificate, key = tmp_path / "authority.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*making.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    receiver = Receiver()
    receiver.socket = tls.wrap_socket(receiver.socket, server_side=True)
    monkeypatch.setattr(posting, "_trusted_certificates", posting._trusted_certificates.__wrapped__)
    with receiver:
        client.settings.webhook_hosts = receiver.host
        job = client.solve(TINY | {"webhook": f"https://{receiver.host}"})
        send_all(client)
        assert "CERTIFICATE_VERIFY_FAILED" in client.refresh(job)["webhook"]["last_error"]
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        client.act(job, "webhook/redeliver")
        send_all(client)
    assert client.refresh(job)["webhook"]["state"] == "delivered"


def test_a_redelivery_repeats_the_latest_message_and_has_retries_of_its_own(client, receiver):
    batch = client.post("/v1/batches", json={"jobs": [TINY], "webhook": receiver.url}).json
    for too_soon in (batch, client.submit(TINY)):
        assert client.post(f"{too_soon['links']['self']}/webhook/redeliver").json["code"] == "wrong_state"
    client.act(client.act(batch, "cancel"), "resume")
    send_all(client)
    client.work()
    receiver.status = 410
    send_all(client)
    client.sql("UPDATE deliveries SET failures = 10")

    use_new_key(client, "lab", adopt=True)
    receiver.status = 500
    assert client.act(batch, "webhook/redeliver")["webhook"]["state"] == "pending"
    send_all(client)
    assert client.refresh(batch)["webhook"].items() >= {"state": "pending", "attempts": 2}.items()
    _, latest, again = receiver.received
    assert (again.headers["webhook-id"], again.body) == (latest.headers["webhook-id"], latest.body)
    assert again.verified(secret_of(client))["data"]["counts"]["succeeded"] == 1


def test_a_redelivery_outlasts_an_attempt_that_was_under_way(client, receiver):
    job = client.solve(TINY | {"webhook": receiver.url})
    [earlier] = begin_attempts(client.context.database, "", list(client.sql("SELECT id FROM deliveries")[0]))
    client.act(job, "webhook/redeliver")
    with client.context.database.writing() as connection:
        record_outcome(connection, Outcome(earlier, "late", is_final=True))
    send_all(client)
    assert client.refresh(job)["webhook"]["state"] == "delivered"


def test_old_secrets_sign_for_a_day_unless_the_key_is_revoked(client, receiver, monkeypatch):
    def signers():
        client.act(job, "webhook/redeliver")
        send_all(client)
        return [is_signed_by(receiver.received[-1], secret) for secret in secrets]

    def rotate():
        secrets.append(client.post("/v1/webhooks/secret/rotate").json["secret"])

    use_new_key(client, "lab")
    job, secrets = client.solve(TINY | {"webhook": receiver.url}), [secret_of(client)]
    rotate()
    rotate()
    assert secret_of(client) == secrets[-1]
    assert signers() == [True, True, True]
    monkeypatch.setattr("services.jobs.notifying.webhooks.keyring.OVERLAP_SECONDS", -1)
    rotate()
    assert signers() == [True, True, False, True]
    revoke_key(client.context.database, "lab")
    use_new_key(client, "lab")
    assert signers() == [False] * 4


def test_a_batch_that_is_deleted_unfinished_tells_its_webhook(client, receiver):
    batch = client.post("/v1/batches", json={"jobs": [TINY], "webhook": receiver.url, "label": "doomed"}).json
    client.delete(batch["links"]["self"])
    send_all(client)
    [message] = receiver.received
    assert message.verified(secret_of(client))["data"].items() >= {"type": "batch.done", "label": "doomed"}.items()


def test_a_late_failure_does_not_undo_a_later_attempt(client, receiver):
    job = client.solve(TINY | {"webhook": receiver.url})
    database, ids = client.context.database, list(client.sql("SELECT id FROM deliveries")[0])
    [lost] = begin_attempts(database, "", ids)
    assert begin_attempts(database, "", ids) == []
    client.sql("UPDATE deliveries SET due_at = due_at + 86400")  # as if the clock had been stepped back
    correct_future_times(client.context)
    send_all(client)
    with database.writing() as connection:
        record_outcome(connection, Outcome(lost, "late", is_final=True))
    assert client.refresh(job)["webhook"].items() >= {"state": "delivered", "attempts": 2}.items()


def test_each_ending_is_delivered_even_after_its_job_is_deleted(client, receiver):
    request = TINY | {"webhook": receiver.url}
    job = client.act(client.act(client.submit(request), "cancel"), "resume")
    assert job["webhook"]["state"] == "waiting"
    client.work()
    for doomed in (job, client.submit(request | {"reuse": False})):
        assert client.delete(doomed["links"]["self"]).status_code == 204
    sweep_deliveries(client.context)
    send_all(client)
    types = sorted(message.verified(secret_of(client))["type"] for message in receiver.received)
    assert types == ["job.cancelled", "job.deleted", "job.succeeded"]
    sweep_deliveries(client.context)
    assert client.sql("SELECT * FROM deliveries") == []


def test_a_host_that_is_not_listed_is_never_reached(client, receiver):
    job = client.solve(TINY | {"webhook": receiver.url})
    client.settings.webhook_hosts = ""
    send_all(client)
    assert "BEZZEL_WEBHOOK_HOSTS" in client.refresh(job)["webhook"]["last_error"]
    for path, body in (("/v1/jobs", TINY), ("/v1/batches", {"jobs": [TINY]})):
        assert client.post(path, json=body | {"webhook": receiver.url}).json["setting"] == "BEZZEL_WEBHOOK_HOSTS"
    assert receiver.received == []


class TestHosts:
    """These only read the URL."""

    LIMITS = Limits(webhook_hosts="Hooks.example, other.example:8443,[::1]")

    @pytest.mark.parametrize("url", ["https://HOOKS.example/a?b", "https://other.example:8443", "http://[::1]:81/"])
    def test_a_listed_host_is_allowed(self, url):
        require_allowed(url, self.LIMITS)

    @pytest.mark.parametrize(
        "url",
        [
            *("", "hooks.example", "ftp://hooks.example:21", "http://hooks.example:99999", "http://hooks.example/\n"),
            *("https://other.example", "http://sub.hooks.example", "http://me:secret@hooks.example", "http://[::1"),
        ],
    )
    def test_anything_else_is_refused(self, url):
        with pytest.raises(InvalidRequest):
            require_allowed(url, self.LIMITS)

    @pytest.mark.parametrize("hosts", ["*", "https://hooks.example"])
    def test_the_setting_takes_only_hosts(self, hosts):
        with pytest.raises(ValidationError):
            Limits(webhook_hosts=hosts)
