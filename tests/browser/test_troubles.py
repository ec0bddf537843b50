"""The page tells the truth, and recovers, when replies are slow, lost or out of date."""

import re

from playwright.sync_api import expect

from tests.browser.actions import button, downloaded, estimate, fill_form, open_job, shown_solution, square

LIST = {"kind": "queens.enumerate", "n": 8}


def hold(page, pattern):
    """Gives the list of matching requests, which wait until the test lets them go."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def await_request(page, held):
    while not held:
        page.wait_for_timeout(10)
    return held.pop(0)


def test_after_an_outage_the_board_catches_up_with_its_index(page, service):
    page.tolerated = ["ERR_INTERNET_DISCONNECTED"]
    open_job(page, service, LIST, "?index=23")
    shown_solution(page, 23)
    page.context.set_offline(True)
    button(page, "Next").click()
    button(page, "Next").click()
    expect(page.get_by_role("alert")).to_contain_text("The service does not answer")
    expect(page.locator("[aria-busy]").get_by_role("img", name="Solution 23")).to_be_visible()
    page.context.set_offline(False)
    shown_solution(page, 25)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert downloaded(page, "Download this board", "TXT").suggested_filename.endswith("-solution-25.txt")


def test_a_view_and_an_estimate_that_began_in_an_outage_recover(page):
    page.tolerated = ["ERR_INTERNET_DISCONNECTED"]
    page.goto("/")
    for act in (page.get_by_role("link", name="Jobs").click, lambda: page.get_by_label("Board size").fill("19")):
        page.context.set_offline(True)
        act()
        expect(page.get_by_role("alert")).to_be_visible()
        page.context.set_offline(False)
        expect(estimate(page)).to_contain_text("CPU time")
        expect(page.get_by_role("alert")).to_have_count(0)
    expect(estimate(page)).to_contain_text("billion")


def test_a_service_that_hangs_is_reported_and_asked_again(browser, service):
    with browser.new_context(base_url=service.url) as context:  # its own, as a clock cannot be uninstalled
        page = context.new_page()
        page.clock.install()
        held = hold(page, "**/trace?*")
        page.goto("/#/backtracking?n=4")
        await_request(page, held)
        page.clock.fast_forward(9000)
        expect(page.get_by_role("alert")).to_contain_text("The service does not answer")
        expect(page.get_by_label("0 of 4 queens")).to_be_visible()
        await_request(page, held).continue_()
        expect(page.get_by_text("0 of 12 steps")).to_be_visible()


def test_a_submit_whose_reply_is_lost_makes_one_job(page, service):
    def lose_reply(route):
        route.fetch()
        route.abort()

    page.tolerated = ["ERR_FAILED"]
    page.route("**/v1/jobs", lose_reply, times=1)
    page.goto("/#/jobs?new.label=only+once")
    button(page, "Submit").click()
    expect(page.locator(".headline")).to_have_text("92 solutions")
    assert len(service.get("/v1/jobs", label="only once")["jobs"]) == 1


def test_a_slow_submit_does_not_take_the_user_from_another_view(page):
    held = hold(page, "**/v1/jobs")
    fill_form(page, "queens.count", {})
    button(page, "Submit").click()
    submit = await_request(page, held)
    page.get_by_role("link", name="Queens", exact=True).click()
    with page.expect_request_finished():
        submit.continue_()
    square(page, "a1").click()
    expect(page).to_have_url(re.compile("#/queens"))


def test_a_slow_reply_does_not_drop_the_next_press(page):
    held = hold(page, "**/v1/jobs")
    page.goto("/")
    button(page, "Count the completions").click()
    slow = await_request(page, held)
    square(page, "a8").click()
    button(page, "Count the completions").click()
    await_request(page, held).continue_()
    expect(page.get_by_role("status")).to_have_text("This board has 4 completions.")
    with page.expect_request(lambda request: request.method == "DELETE"):
        slow.continue_()
    expect(page.get_by_role("status")).to_have_text("This board has 4 completions.")


def test_a_double_click_on_cancel_does_not_resume(page, service, long_job):
    page.goto(f"/#/jobs/{long_job['id']}")
    button(page, "Cancel").click()
    expect(button(page, "Resume")).to_be_visible()
    posted = hold(page, "**/resume")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(button(page, "Resume")).to_be_focused()
    assert (button(page, "Resume").get_attribute("aria-disabled"), posted) == (None, [])


def test_a_job_that_is_deleted_elsewhere_says_so(page, service, long_job):
    page.tolerated = ["status of 404"]
    page.goto(f"/#/jobs/{long_job['id']}")
    expect(button(page, "Cancel")).to_be_visible()
    service.http.delete(long_job["links"]["self"])
    expect(page.get_by_role("alert")).to_contain_text("It may have been deleted")
    expect(page.locator(".badge")).to_have_count(0)
