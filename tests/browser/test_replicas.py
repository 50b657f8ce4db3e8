"""The repository's Caddyfile, in front of two real replicas."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests import harness
from tests.browser.acts import line_csv, readout, type_in, upload
from tests.conftest import needs


@pytest.fixture
def cluster(tmp_path):
    needs(shutil.which("caddy"), "no caddy found: install caddy")
    with harness.serving() as first, harness.serving() as second:
        port = harness.free_port()
        env = {
            "GDVIZ_PORT": str(port),
            "GDVIZ_BIND": "127.0.0.1",
            "GDVIZ_REPLICAS": f"to 127.0.0.1:{first.port} 127.0.0.1:{second.port}",
        }
        with harness.caddy(harness.ROOT / "Caddyfile", tmp_path, port, env):
            yield f"http://127.0.0.1:{port}", [first, second]


def test_uploads_downloads_and_a_stopped_replica(visit, cluster):
    url, replicas = cluster
    learners = {}  # One on each replica, told apart by the sticky cookie.
    for _ in range(20):
        page = visit(f"{url}/batch")
        (cookie,) = (c["value"] for c in page.context.cookies() if c["name"] == "gdviz_replica")
        learners[cookie] = page
        if len(learners) == 2:
            break
    assert len(learners) == 2

    for slope, page in enumerate(learners.values(), start=2):
        upload(page, line_csv(slope))
        readout(page).to_contain_text("· size")
        page.get_by_role("tab", name="Code and downloads").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Every step").click()
        last_row = download.value.path().read_text("utf-8").splitlines()[-1].split(",")
        assert float(last_row[4]) == pytest.approx(slope, rel=1e-3)
        type_in(page, "Exact learning rate", "0.37")
        expect(page).to_have_url(re.compile("lr=0.37"))
    script = page.locator("script[src*='static/js']").first.evaluate("script => script.src")
    assert page.request.get(script).headers["content-encoding"] in ("gzip", "zstd")

    replicas[0].process.terminate()
    replicas[0].process.wait(timeout=5)
    for page in learners.values():
        page.reload()
        expect(page.get_by_label("Exact learning rate")).to_have_value("0.37")
