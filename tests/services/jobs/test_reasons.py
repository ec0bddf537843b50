from services.jobs.scheduling.workers import beat, sign_off
from tests.support.rigged import COUNT


def test_an_unfinished_job_says_why_nothing_runs_it(client):
    def reason():
        waiting = client.refresh(job)["waiting"]
        return waiting and waiting["reason"]

    job = client.submit(COUNT)
    assert (reason(), "bezzel worker" in job["waiting"]["detail"]) == ("no_workers", True)
    beat(client.context.database, "test", slots=1)
    assert reason() == "workers_busy"
    urgent = client.submit(COUNT | {"priority": 1})
    assert reason() == "higher_priority"
    client.act(urgent, "cancel")
    client.sql("UPDATE jobs SET turn_at = turn_at + 20")
    assert reason() == "retrying"
    client.sql("UPDATE jobs SET turn_at = turn_at - 20")
    claim = client.claim()
    assert reason() is None
    sign_off(client.context.database, "test")
    assert reason() == "no_workers"
    client.run(claim)
    client.work()
    assert reason() is None
