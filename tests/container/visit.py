"""Run an unpacked image as its configuration says, use it in a browser, and stop it."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests import harness
from tests.browser.acts import edit_first_row, go_to, line_csv, readout, upload

root, image = sys.argv[1:]
config = json.loads(Path(image).read_text())["Docker"]["config"]
env = dict(entry.split("=", 1) for entry in config["Env"])
inside = [shutil.which("chroot"), f"--userspec={config['User']}", root]
health_check = [*inside, *config["Healthcheck"]["Test"][1:]]


def succeeds(command):
    return subprocess.run(command, env=env, stderr=subprocess.DEVNULL).returncode == 0


def use_what_slimming_could_break(page):
    """Plotly's data sets, Arrow's CSV writer and the editor's grid, and every other page."""
    page.goto("http://127.0.0.1:8501/batch?data=tips")
    page.get_by_role("tab", name="Code and downloads").click()
    for name, words in [("Every step", "slope of total_bill"), ("The animation", "plotly.js v")]:
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        assert words in download.value.path().read_text()
    go_to(page, "Your data")
    edit_first_row(page, 99)
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    for path, words in [("compare", "Mini-batch"), ("surfaces", "x = "), ("lessons", "Step 0")]:
        page.goto(f"http://127.0.0.1:8501/{path}")
        readout(page).to_contain_text(words, timeout=30_000)


assert not succeeds([*inside, "touch", "/tmp/file"]), "the file system is not read-only"
assert not succeeds(health_check), "the health check passes with no server"
server = subprocess.Popen([*inside, *config["Entrypoint"]], env=env)
try:
    harness.wait_for("http://127.0.0.1:8501/_stcore/health", server)
    assert succeeds(health_check), "the health check fails"
    with sync_playwright() as playwright:
        page = harness.launch_chromium(playwright).new_page(reduced_motion="reduce")
        page.goto("http://127.0.0.1:8501/batch")
        readout(page).to_contain_text("Step 200 of 200", timeout=30_000)
        # Over 1 MB, which a web server would rather spool to disk.
        upload(page, line_csv(3) + "\n20,65" * 400_000)
        readout(page).to_contain_text("· size", timeout=30_000)
        use_what_slimming_could_break(page)
        asked = time.monotonic()
        server.terminate()  # With the visitor still connected.
        server.wait(timeout=5)
        print(f"Served an upload, then stopped {time.monotonic() - asked:.1f} s after SIGTERM")
finally:
    server.kill()
