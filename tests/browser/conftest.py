from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import harness
from tests.conftest import needs

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    chromium = needs(harness.launch_chromium(playwright), harness.NO_BROWSER)
    yield chromium
    chromium.close()


@pytest.fixture(scope="session")
def server(browser):
    with harness.serving() as running:
        yield running
        assert "Traceback" not in running.log.read_text()


def is_outside(url):
    host = urlsplit(url).hostname
    return host not in ("127.0.0.1", None) and not host.endswith(".test")


@pytest.fixture
def visit(browser, server):
    """Open a path as a new visitor. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def watch(request):
        if is_outside(request.url):
            faults.append(f"outside request: {request.url}")

    def open_page(address, size=(1366, 768), motion="reduce", ready=None, **options):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(browser.new_context(viewport=viewport, reduced_motion=motion, **options))
        contexts[-1].on("request", watch)
        page = contexts[-1].new_page()
        page.add_init_script(harness.COUNT_PICTURES)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "BidiComponent" in line.text and faults.append(line.text))
        page.goto(server.url + address if address.startswith("/") else address)
        page.wait_for_selector(ready or ("h1" if "lessons" in address else ".gd-plot .main-svg"))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
