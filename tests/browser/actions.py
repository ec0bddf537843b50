"""What a user does on the page, and what they see there."""

import math
import re

from playwright.sync_api import expect

LONG_COUNT = {"kind": "queens.count", "n": 21, "reuse": False}


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def square(page, name):
    return page.get_by_role("grid").get_by_role("button", name=re.compile(f"^{name}(,|$)"))


def open_job(page, service, request, query=""):
    job = service.solve(request)
    page.goto(f"/#/jobs/{job['id']}{query}")
    return job


def queens_drawn(board):
    """The columns of the queens in a picture, from the top row down."""
    places = board.locator(".queen").evaluate_all(
        "all => all.map(queen => [queen.y, queen.x].map(at => at.baseVal.value))"
    )
    return [math.floor(x) for _, x in sorted(places)]


def downloaded(page, group, extension):
    with page.expect_download() as started:
        button(page.get_by_role("group", name=group), extension).click()
    return started.value


def fill_form(page, kind, fields):
    page.goto("/#/jobs")
    page.get_by_label("Kind").select_option(kind)
    for label, text in fields.items():
        page.get_by_role("textbox", name=label).fill(text)


def estimate(page):
    return page.get_by_role("status", name="Estimate")


def shown_solution(page, index):
    board = page.get_by_role("img", name=f"Solution {index}", exact=True)
    expect(board).to_be_visible()
    return queens_drawn(board)


def advice(page):
    return page.get_by_role("status", name="What to change")


def fact(page, name):
    """The value under a name in a list of facts."""
    return page.locator(".facts > div", has=page.locator(f"dt:text-is('{name}')")).locator("dd")


def listed(page, text):
    """The rows of a list of jobs or batches that have the text."""
    return page.locator(".jobs > li", has_text=text)


def open_batch(page, service, jobs, **fields):
    batch = service.finish(service.http.post("/v1/batches", json={"jobs": jobs, **fields}).json())
    page.goto(f"/#/batches/{batch['id']}")
    return batch
