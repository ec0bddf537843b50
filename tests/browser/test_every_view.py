from playwright.sync_api import expect

from tests.browser.actions import button, open_job

PHONE = {"width": 320, "height": 700}


def brightness(page):
    colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
    return int(colour.removeprefix("rgb(").split(",")[0])


def test_no_view_is_wider_than_a_phone_even_with_large_text(page, service):
    listed = service.solve({"kind": "queens.enumerate", "n": 8, "label": "w" * 200})
    tiled = service.solve({"kind": "tiling.solve", "rows": 2, "cols": 3000})
    counted = service.solve({"kind": "tiling.count", "rows": 6, "cols": 200})
    labelled = [{"kind": "queens.count", "n": n, "label": str(n) * 200} for n in (4, 5)]
    batch = service.http.post("/v1/batches", json={"jobs": labelled}).json()
    page.set_viewport_size(PHONE)
    for address, last_to_appear in {
        "queens": ".legend",
        "backtracking": "fieldset:enabled",
        "puzzle": ".given",
        "methods?n=8": "progress",
        "tiling": ".tiling",
        "jobs": ".jobs li",
        "batches": ".jobs li",
        "queue": ".workers li",
        f"batches/{batch['id']}": "tbody tr",
        f"jobs/{listed['id']}": ".gallery button",
        f"jobs/{tiled['id']}": ".facing-0",
        f"jobs/{counted['id']}": ".headline:has-text('tilings')",
    }.items():
        page.goto(f"/#/{address}")
        expect(page.locator(last_to_appear).first).to_be_attached()
        for text_size in ("100%", "150%"):
            page.evaluate("size => document.documentElement.style.fontSize = size", text_size)
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], (address, text_size)


def test_on_a_phone_the_board_comes_before_the_details(page, service):
    page.set_viewport_size(PHONE)
    open_job(page, service, {"kind": "queens.enumerate", "n": 8})
    board = page.get_by_role("img", name="Solution 0", exact=True).bounding_box()
    assert board["y"] + board["height"] < PHONE["height"] < page.get_by_text("Submitted").bounding_box()["y"]


def test_the_page_follows_light_and_dark_mode(page):
    page.goto("/")
    assert brightness(page) > 200
    page.emulate_media(color_scheme="dark")
    assert brightness(page) < 50


def test_the_policy_stops_inline_script(page):
    page.tolerated = ["Content Security Policy"]
    page.goto("/")
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }))")
    assert page.evaluate("window.ran") is None


def test_the_reference_renders_and_tries_a_request(page):
    page.goto("/docs")
    operation = page.locator(".opblock", has_text="Estimate a job without running it")
    operation.locator(".opblock-summary-control").click()
    button(operation, "Try it out").click()
    button(operation, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"within_budget": true')
    page.get_by_role("link", name="Back to Bezzel").click()
    expect(page.get_by_role("heading", name="Place the queens")).to_be_visible()
