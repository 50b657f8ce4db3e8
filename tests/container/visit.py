"""Run an unpacked image as its configuration says, use it in a browser, and stop it."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests import harness
from tests.browser.acts import line_csv, readout, upload

root, image = sys.argv[1:]
config = json.loads(Path(image).read_text())["Docker"]["config"]
env = dict(entry.split("=", 1) for entry in config["Env"])
inside = [shutil.which("chroot"), f"--userspec={config['User']}", root]
health_check = [*inside, *config["Healthcheck"]["Test"][1:]]


def succeeds(command):
    return subprocess.run(command, env=env, stderr=subprocess.DEVNULL).returncode == 0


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
        asked = time.monotonic()
        server.terminate()  # With the visitor still connected.
        server.wait(timeout=5)
        print(f"Served an upload, then stopped {time.monotonic() - asked:.1f} s after SIGTERM")
finally:
    server.kill()
