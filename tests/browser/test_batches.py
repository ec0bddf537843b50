import csv

import pyarrow.parquet as pq
from playwright.sync_api import expect

from tests.browser.actions import LONG_COUNT, button, downloaded, fill_form, listed, open_batch
from tests.published import SOLUTIONS

SIZES = range(4, 10)


def test_a_range_is_a_batch_with_a_table_plots_one_file_and_a_row_in_its_own_list(page):
    page.tolerated = ["status of 404"]  # a refresh may cross the delete
    fill_form(page, "queens.enumerate", {"Board size": "4..9"})
    page.get_by_text("Label and options").click()
    page.get_by_label("Label", exact=True).fill("small boards")
    page.get_by_label("Reuse").uncheck()
    button(page, "Submit a batch of 6").click()
    expect(page.locator(".headline")).to_have_text("6 succeeded")
    expect(page.locator("td.outcome")).to_have_text([f"{SOLUTIONS[n]} solutions" for n in SIZES])

    expect(page.get_by_label("CPU time by board size").locator("circle")).to_have_count(6)
    points = page.get_by_label("Count by board size").locator("circle")
    depths = points.evaluate_all("all => all.map(point => point.cy.baseVal.value)")
    assert sorted(SIZES, key=lambda n: -depths[n - 4]) == sorted(SIZES, key=lambda n: SOLUTIONS[n])

    with downloaded(page, "Download the results", "CSV").path().open() as saved:
        assert [int(line["count"]) for line in csv.DictReader(saved)] == [SOLUTIONS[n] for n in SIZES]
    lists = pq.read_table(downloaded(page, "Download all its lists", "PARQUET").path())
    assert lists["n"].to_pylist() == [n for n in SIZES for _ in range(SOLUTIONS[n])]

    page.get_by_role("link", name="Batches").click()
    row = listed(page, "small boards")
    expect(row).to_contain_text("Batch of 6 jobs: List queens solutions, sizes 4 to 9")
    button(row, "Delete").click()
    expect(row).to_have_count(0)


def test_one_job_of_a_large_batch_is_found_and_deleted_alone(page, service):
    page.tolerated = ["status of 404"]  # a refresh may cross the delete
    service.solve({"kind": "queens.count", "n": 5, "label": "behind the batch"})
    jobs = [{"kind": "queens.count", "n": 5, "label": f"subject {number}."} for number in range(120)]
    batch = open_batch(page, service, [*jobs, {"kind": "tiling.count", "size": 3}], label="the trial")
    labels = page.locator("tbody .label")
    expect(labels).to_have_text([job["label"] for job in jobs[:100]])
    button(page, "Later").click()
    expect(page.get_by_text("subject 100.")).to_be_in_viewport()
    page.get_by_label("Show jobs that").select_option("tiling.count")
    expect(page.locator("td.outcome")).to_have_text(["0 tilings"])
    page.get_by_label("Show jobs that").select_option("")
    page.get_by_label("Search labels").fill("subject 77.")
    expect(labels).to_have_text(["subject 77."])

    page.locator("tbody a").click()
    expect(page.locator(".headline")).to_have_text("10 solutions")
    button(page, "Delete").click()
    expect(page.locator(".headline")).to_have_text("120 succeeded, 1 deleted")
    expect(page.locator(".job-header .label")).to_have_text("the trial")

    page.get_by_role("link", name="Jobs").click()
    expect(listed(page, "").first).to_contain_text("behind the batch")
    page.get_by_label("Search labels").fill("subject 42.")
    expect(listed(page, "")).to_contain_text(["10 solutions"])
    button(listed(page, "subject 42."), "Delete").click()
    expect(page.get_by_text("No job matches.")).to_be_visible()
    assert service.get(batch["links"]["self"])["counts"]["succeeded"] == 119


def test_a_batch_is_cancelled_resumed_and_changed_as_one(page, service):
    def settings():
        return {(job["priority"], job["keep_seconds"]) for job in service.get(batch["links"]["jobs"])["jobs"]}

    batch = service.http.post("/v1/batches", json={"jobs": [LONG_COUNT, LONG_COUNT | {"keep_seconds": 5000}]}).json()
    try:
        page.goto(f"/#/batches/{batch['id']}")
        header = page.locator(".job-header")
        button(header, "Cancel").click()
        expect(header).to_contain_text("2 cancelled")
        button(header, "Resume").click()
        expect(header).not_to_contain_text("cancelled")
        assert not service.get(batch["links"]["self"])["done"]
        page.get_by_role("link", name="Queue").click()
        button(listed(page, "Batch of 2 jobs"), "Edit").click()
        page.get_by_label("Priority").fill("3")
        button(page, "Save").click()
        expect(listed(page, "Batch of 2 jobs")).to_contain_text("Priority 3")
        assert settings() == {(3, None), (3, 5000)}

        button(listed(page, "Batch of 2 jobs"), "Edit").click()
        page.get_by_label("Keep").select_option(label="Until it is deleted")
        button(page, "Save").click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert settings() == {(3, None)}
    finally:
        page.goto("about:blank")
        service.http.delete(batch["links"]["self"])


def test_more_time_goes_only_to_the_jobs_of_a_batch_that_ran_out_of_it(page, service):
    jobs = [LONG_COUNT | {"timeout_seconds": 0.05}, LONG_COUNT | {"timeout_seconds": 0.02}, LONG_COUNT]
    batch = service.http.post("/v1/batches", json={"jobs": jobs}).json()
    paths = [f"/v1/jobs/{job_id}" for job_id in batch["job_ids"]]
    try:
        service.http.post(f"{paths[2]}/cancel")
        service.finish(batch)
        page.goto(f"/#/batches/{batch['id']}")
        with page.expect_response("**/resume"):
            button(page, "Resume with twice the time").click()
        assert [service.get(path)["timeout_seconds"] for path in paths] == [0.1, 0.04, None]
    finally:
        page.goto("about:blank")
        service.http.delete(batch["links"]["self"])
