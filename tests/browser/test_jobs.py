import re

from playwright.sync_api import expect

from tests.browser.actions import LONG_COUNT, button, fact, listed, open_job


def test_a_running_job_is_watched_cancelled_resumed_and_deleted(page, service, long_job):
    page.tolerated = ["status of 404"]  # a refresh may cross the delete
    page.goto("/#/jobs")
    row = page.get_by_role("listitem").filter(has_text="a long count")
    expect(row).to_contain_text(re.compile(r"% done, about .* left"))
    assert row.get_by_role("progressbar").evaluate("bar => bar.value") > 0
    button(row, "Cancel").press("Enter")
    expect(button(row, "Resume")).to_be_focused()
    assert service.get(long_job["links"]["self"])["state"] == "cancelled"
    row.get_by_role("link").click()
    header = page.locator(".job-header")
    button(header, "Resume").click()
    expect(header.get_by_role("status")).to_have_text(re.compile("Queued|Running"))
    button(header, "Delete").click()
    expect(page.get_by_role("heading", name="Your jobs")).to_be_visible()
    assert service.http.get(long_job["links"]["self"]).status_code == 404


def test_a_job_that_ran_out_of_time_says_so_and_resumes_with_more(page, service):
    job = service.finish(service.submit(LONG_COUNT | {"timeout_seconds": 0.1}))
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.locator(".headline")).to_contain_text("ran past its timeout. Resume it, with more time")
    with page.expect_response("**/resume") as resumed:
        button(page, "Resume with twice the time").click()
    assert resumed.value.json()["timeout_seconds"] == 0.2


def test_a_label_is_text_and_a_huge_count_is_exact(page, service):
    label = "<img src=x onerror=alert(1)> &amp; <b>bold</b>"
    count = open_job(page, service, {"kind": "tiling.count", "rows": 6, "cols": 60, "label": label})["result"]["count"]
    assert float(count) != count
    expect(page.locator(".headline")).to_have_text(f"{count:,} tilings")
    expect(page.locator(".job-header .label")).to_have_text(label)
    page.get_by_role("link", name="Jobs").click()
    expect(page.get_by_role("listitem").first).to_contain_text(label)
    expect(page.get_by_role("listitem").first).to_contain_text(f"{count:,}")
    expect(page.locator("main img, main b")).to_have_count(0)


def test_a_job_s_page_says_why_its_shards_are_run_again(page, service):
    job = service.solve({"kind": "queens.count", "n": 5})
    job["progress"]["note"] = "An audit found a wrong subtotal."
    page.route(f"**/v1/jobs/{job['id']}?*", lambda route: route.fulfill(json=job))
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.get_by_text("An audit found a wrong subtotal.")).to_be_visible()


def test_an_unknown_job_is_explained(page):
    page.tolerated = ["status of 404"]
    page.goto("/#/jobs/nothing")
    expect(page.get_by_role("alert")).to_have_text("There is no such job. It may have been deleted.")


def test_the_queue_shows_what_runs_and_why_a_job_waits_and_moves_it_ahead(page, service, long_job):
    behind = service.submit(LONG_COUNT | {"label": "behind it", "priority": -1})
    try:
        page.goto("/#/queue")
        expect(page.locator(".workers")).to_contain_text(re.compile(r"a long count\s*shard [\d,]+ for"))
        expect(fact(page, "Busy slots")).to_contain_text(re.compile(r"^[1-9]\d* of"))
        expect(listed(page, "behind it")).to_contain_text("higher priority")

        button(listed(page, "behind it"), "Edit").click()
        page.get_by_label("Label").fill("now ahead")
        page.get_by_label("Priority").fill("5")
        page.get_by_label("Keep").select_option(label="For 1 day")
        button(page, "Save").click()
        expect(listed(page, "now ahead")).to_contain_text("Priority 5 · Kept for 1 day")
        expect(page.locator(".workers")).to_contain_text("now ahead")
        expect(listed(page, "a long count")).to_contain_text("higher priority")
        service.http.patch(behind["links"]["self"], json={"label": "renamed as it runs"})
        expect(page.locator(".workers")).to_contain_text("renamed as it runs")
    finally:
        page.goto("about:blank")
        service.http.delete(behind["links"]["self"])


def test_a_label_and_a_retention_are_cleared_on_the_job_s_page_and_delete_names_the_label(page, service):
    page.tolerated = ["status of 404"]  # a refresh may cross the delete
    job = open_job(page, service, {"kind": "queens.count", "n": 5, "label": "old", "keep_seconds": 5000})
    button(page, "Edit").click()
    page.get_by_label("Label").fill("")
    page.get_by_label("Keep").select_option(label="Until it is deleted")
    button(page, "Save").click()
    expect(page.locator(".job-header")).not_to_contain_text("Kept for")
    changed = service.get(job["links"]["self"])
    assert (changed["label"], changed["keep_seconds"]) == (None, None)

    open_job(page, service, {"kind": "queens.count", "n": 6, "label": "precious"})
    expect(page.locator(".job-header")).to_contain_text("precious")
    with page.expect_event("dialog") as asked:
        button(page, "Delete").click()
    assert asked.value.message == "Delete “Count 6 queens”, labelled “precious”, and its results?"
