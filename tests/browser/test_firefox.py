"""The main flow in the system's own Firefox, which Playwright cannot drive, far from UTC."""

import re
import shutil

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests import harness
from tests.browser import dates
from tests.browser.acts import line_csv
from tests.conftest import needs

FITTED = r"price = [45]\.\d+ \+ (2\.9|3\.0)\d+ · size"


@pytest.fixture
def firefox(monkeypatch, tmp_path):
    path = needs(shutil.which("firefox-esr") or shutil.which("firefox"), "no Firefox found")
    monkeypatch.setenv("TZ", "Pacific/Auckland")
    browser = Marionette(
        bin=path,
        port=harness.free_port(),
        headless=True,
        gecko_log=str(tmp_path / "log"),
        prefs={"ui.prefersReducedMotion": 1},
    )
    browser.start_session()
    browser.set_window_rect(width=1366, height=768)
    browser.timeout.implicit = 20
    yield browser
    browser.cleanup()


def test_the_main_flow(firefox, server, tmp_path):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def shows(selector, pattern):
        wait = Wait(firefox, 20, ignored_exceptions=errors.StaleElementException)
        wait.until(
            lambda _: re.search(pattern, find(selector).get_property("textContent")),
            message=f"{selector} never showed {pattern}",
        )

    def upload(text):
        (file := tmp_path / "mine.csv").write_text(text)
        find("input[type=file]").send_keys(str(file))

    def evaluate(expression):
        return firefox.execute_script(f"return {expression}", sandbox=None)

    firefox.navigate(f"{server.url}/batch?steps=30")
    assert evaluate("new Date(0).getTimezoneOffset()") == -720
    shows(".gd-readout", "Step 30 of 30")
    upload(line_csv(3))
    shows(".gd-readout", FITTED)
    for page in ["stochastic", "mini-batch", "batch"]:
        find(f"header a[href$='/{page}']").click()
        shows("h1", f"^{page.capitalize()} gradient descent")
        shows(".gd-readout", FITTED)
    rate = find(".gd-rate input[type=text]")
    rate.send_keys(Keys.BACK_SPACE * 8, "3", Keys.ENTER)
    shows(".gd-verdict", "Diverged")
    firefox.go_back()
    shows(".gd-verdict", "Converged")
    firefox.refresh()
    shows(".gd-readout", FITTED)
    upload(dates.CSV)
    shows(".gd-readout", "days since 1970")
    assert evaluate(dates.READ) == dates.DRAWN
    find(".st-key-share button").click()
    shows("pre code", r"/batch\?v=1&data=upload-2&x=day")
