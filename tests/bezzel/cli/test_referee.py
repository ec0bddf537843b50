import json
from pathlib import Path

import pytest

from bezzel import Client
from services.kinds.registry import KINDS
from tests.published import SOLUTIONS


@pytest.fixture
def ledger(bezzel):
    job = json.loads(bezzel("count 15 --method backtracking --audit 0.5 --json").out)
    assert job["result"]["audited"] >= 1
    assert bezzel("jobs ledger -o ledger.ndjson", job["id"]).status == 0
    assert bezzel("jobs ledger", job["id"]).out == Path("ledger.ndjson").read_text()
    return [json.loads(line) for line in Path("ledger.ndjson").read_text().splitlines()]


def judge(offline, lines, options=""):
    Path("edited.ndjson").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return offline(f"referee edited.ndjson {options}")


def test_a_referee_adds_up_a_ledger_and_reruns_a_line(ledger, offline):
    assert all(shard["worker"] and shard["version"] for shard in ledger[1:])
    outcome = offline("referee ledger.ndjson --rerun 1")
    assert outcome.status == 0
    assert f"count\t{SOLUTIONS[15]}\n" in outcome.out
    assert outcome.out.endswith("shard 1\tconfirmed\n")
    Path("powershell.ndjson").write_text(Path("ledger.ndjson").read_text(), "utf-16", newline="\r\n")
    assert offline("referee powershell.ndjson").status == 0


def test_a_referee_prints_the_length_of_a_list_and_not_the_half_that_is_stored(bezzel, offline):
    bezzel("jobs ledger -o ledger.ndjson", json.loads(bezzel("enumerate 8 --json").out)["id"])
    lines = offline("referee ledger.ndjson").out.splitlines()
    assert lines == ["shards\t1", "count\t92", "complete\ttrue", "result\tfollows from the subtotals"]


def test_a_referee_catches_what_was_changed(ledger, offline):
    heading, first, second, *rest = ledger
    assert "is missing" in judge(offline, [heading, second, *rest]).err
    assert "The shards cover" in judge(offline, ledger[:-1]).err
    first["subtotal"]["count"] += 8
    assert "The subtotals give count =" in judge(offline, ledger).err
    second["subtotal"]["count"] -= 8
    assert judge(offline, ledger).status == 0
    assert judge(offline, ledger, "--rerun 0").status == 1


def forgeries(result):
    """Yield the result with each of its fields changed in turn, and with one added."""
    for name, value in result.items():
        if name != "stored_bytes":
            yield name, result | {name: value + 1 if type(value) in (int, float) else "forged"}
    yield "proven", result | {"proven": True}


@pytest.mark.parametrize("kind", KINDS)
def test_every_forged_field_of_every_kind_is_caught(service, offline, kind):
    with Client(service.url, api_key="") as client:
        job = client.run(kind, **KINDS[kind].examples[0], reuse=False)  # not an audited result of another test
        heading, *shards = map(json.loads, b"".join(client.ledger(job)).splitlines())
    honest = judge(offline, [heading, *shards], "--rerun 0")
    assert (honest.status, "result\tfollows from the subtotals\n" in honest.out) == (0, True), honest.err
    for name, forged in forgeries(heading["result"]):
        caught = judge(offline, [heading | {"result": forged}, *shards])
        assert (caught.status, f"give {name} =" in caught.err) == (1, True)


def test_blank_lines_are_passed_over_and_what_was_not_checked_is_named(ledger, offline):
    Path("spaced.ndjson").write_text("".join(f"\r\n{json.dumps(line)}\r\n \n" for line in ledger))
    outcome = offline("referee spaced.ndjson")
    assert (outcome.status, "Not checked" in outcome.err, "audited" in outcome.err) == (0, True, True)


def test_a_ledger_of_another_release_s_plan_passes_only_if_it_merges(ledger, offline):
    ledger[0]["plan_version"] -= 1
    assert judge(offline, ledger).status == 0
    assert judge(offline, ledger, "--rerun 0").status == 2
    ledger[0]["result"]["unique"] += 1
    assert judge(offline, ledger).status == 2


@pytest.mark.parametrize(
    "board", ["17 --torus --limit 5", "20 --unique --limit 200000", "8 --limit 92", "8 --limit 46"]
)
def test_a_ledger_of_a_limited_list_holds_up_only_with_enough_shards(bezzel, offline, board):
    job = json.loads(bezzel(f"enumerate {board} --json").out)
    ledger = [json.loads(line) for line in bezzel("jobs ledger", job["id"]).out.splitlines()]
    assert judge(offline, ledger).status == 0
    assert "The shards cover" in judge(offline, ledger[:-1]).err


@pytest.mark.parametrize("field", ["spec", "plan_version"])
def test_a_rerun_of_a_ledger_that_lacks_a_field_is_bad_input(ledger, offline, field):
    del ledger[0][field]
    assert judge(offline, ledger, "--rerun 0").status == 2


@pytest.mark.parametrize("lines", [[], [7], [{"plan": {}}], [{}, {"range": 1}]])
def test_anything_else_is_bad_input(offline, lines):
    assert judge(offline, lines).status == 2
