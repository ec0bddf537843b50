import re
import subprocess

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.support.processes import ROOT
from tests.support.servers import MissingProgram, find_program

ALERTS = ROOT / "monitoring/alerts.yml"
RULES = yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]

# Each series has a value a minute, in promtool's notation: "0+5x20" begins at 0 and grows by 5, twenty times.
HEALTHY = {
    "up{}": "1x20",
    "bezzel_database_up{}": "1x20",
    "bezzel_workers{}": "2x15 0 0 2 2 2",  # a restart
    'bezzel_queue_age_seconds{queue="main"}': "400x20",
    'bezzel_request_seconds_count{route="readiness",status="200"}': "0+100x20",
    'bezzel_request_seconds_count{route="get_job",status="200"}': "0+100x20",
    'bezzel_request_seconds_count{route="get_job",status="503"}': "0+1x20",
    "bezzel_stored_bytes{}": "50e9x20",
    "bezzel_audit_disagreements_total{}": "3x20",
}
FAULTS = {
    "BezzelApiDown": {"up{}": "0x20"},
    "BezzelDatabaseDown": {
        "bezzel_database_up{}": "0x20",
        'bezzel_request_seconds_count{route="readiness",status="503"}': "0+100x20",
    },
    "BezzelNoWorkers": {"bezzel_workers{}": "0x20"},
    "BezzelQueueStalled": {'bezzel_queue_age_seconds{queue="main"}': "0+60x20"},
    # There is a submit only every six minutes, and each one fails.
    "BezzelServerErrors": {'bezzel_request_seconds_count{route="submit_job",status="503"}': "1x5 2x5 3x5 4x5"},
    "BezzelStorageNearlyFull": {"bezzel_stored_bytes{}": "81e9x20"},
    "BezzelAuditDisagreement": {"bezzel_audit_disagreements_total{}": "3x10 4x9"},
}


def promtool(*arguments):
    try:
        ended = subprocess.run([find_program("promtool"), *arguments], capture_output=True, text=True)
    except MissingProgram as missing:
        pytest.skip(str(missing))
    assert ended.returncode == 0, ended.stdout + ended.stderr


def unit_test(series, alerts):
    """Two APIs report `series`, and just `alerts` fire."""
    inputs = [
        {"series": name.replace("{", f'{{job="bezzel",instance="{instance}",'), "values": values}
        for name, values in series.items()
        for instance in ("one", "two")
    ]
    firing = 'group by (alertname) (ALERTS{alertstate="firing"})'
    expected = [{"labels": f'{{alertname="{alert}"}}', "value": 1} for alert in alerts]
    checks = [{"expr": firing, "eval_time": "17m", "exp_samples": expected}]
    return {"interval": "1m", "input_series": inputs, "promql_expr_test": checks}


def test_each_fault_fires_its_own_alert_and_health_fires_none(tmp_path):
    tests = [unit_test(HEALTHY | FAULTS[rule["alert"]], [rule["alert"]]) for rule in RULES]
    tests += [unit_test(HEALTHY, []), unit_test({}, ["BezzelApiDown"])]
    (tmp_path / "tests.yml").write_text(yaml.safe_dump({"rule_files": [str(ALERTS)], "tests": tests}))
    promtool("check", "rules", "--lint-fatal", ALERTS)
    promtool("test", "rules", tmp_path / "tests.yml")


def test_the_rules_read_only_metrics_and_labels_that_the_api_gives(client):
    client.get("/healthz")
    families = text_string_to_metric_families(client.get("/metrics").text)
    given = {sample.name: set(sample.labels) for family in families for sample in family.samples}
    for rule in RULES:
        names = set(re.findall(r"bezzel_\w+", rule["expr"]))
        labels = set(re.findall(r"(\w+)(?:[=!]~|\) \()", rule["expr"])) - {"job"}
        assert names <= given.keys()
        assert all(labels <= given[name] for name in names)


def test_the_routes_that_are_left_out_are_the_probes_and_the_scrape(client):
    (left_out,) = re.findall(r'route!~"(.*?)"', ALERTS.read_text())
    paths = {rule.rule for rule in client.application.url_map.iter_rules() if re.fullmatch(left_out, rule.endpoint)}
    assert paths == {"/healthz", "/readyz", "/metrics"}
