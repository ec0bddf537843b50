import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 30_000
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    """Not for the whole run, as Playwright keeps an event loop going in this thread."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=QUIET) as launched:
        yield launched


@pytest.fixture
def page(browser, service):
    """Fails its test on any console error, or any request to another site.

    Chromium logs each refused request as an error, so a test names those that it provokes in `page.tolerated`.
    """
    with browser.new_context(base_url=service.url) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, errors, requested = context.new_page(), [], []
        page.tolerated = []
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("request", lambda request: requested.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
    assert [error for error in errors if not any(text in error for text in page.tolerated)] == []
    assert [url for url in requested if url.startswith("http") and not url.startswith(service.url)] == []
