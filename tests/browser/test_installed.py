"""Each way of starting gdviz gives the same app, with the same safe settings."""

import shutil
import subprocess
import sys

import psutil
import pytest

from tests import harness
from tests.browser.acts import readout

SOURCES = ["gdviz", "pages", ".streamlit", "app.py", "pyproject.toml", "README.md", "LICENSE"]


def check(visit, server):
    page = visit(f"{server.url}/mini-batch?steps=40")
    readout(page).to_contain_text("Step 40 of 40")
    assert page.evaluate("getComputedStyle(document.documentElement).fontSize") == "15px"
    sockets = [each for each in psutil.net_connections() if each.pid == server.process.pid]
    assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} == {"127.0.0.1"}
    log = server.log.read_text().lower()
    assert "localhost" in log and "usage statistics" not in log and "email" not in log


def test_streamlit_run(visit):
    command = [sys.executable, "-m", "streamlit", "run", "app.py"]
    with harness.serving(command=command, port_flag="--server.port") as server:
        check(visit, server)


@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_installed_outside_the_checkout(visit, tmp_path, form):
    def run(*command):
        subprocess.run(command, cwd=copy, check=True, capture_output=True)

    (copy := tmp_path / "copy").mkdir()
    for name in SOURCES:
        (shutil.copytree if (harness.ROOT / name).is_dir() else shutil.copy)(
            harness.ROOT / name, copy / name
        )
    if form == "git":
        run("git", "init")
        run("git", "add", ".")
        run(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.org",
            "commit",
            "-m",
            "All",
        )
        package = f"git+{copy.as_uri()}"
    else:
        run(sys.executable, "-m", "build", "--no-isolation", f"--{form}")
        (package,) = (copy / "dist").iterdir()
    site = tmp_path / "site"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        package,
    )
    shutil.rmtree(copy)

    env = {"PYTHONPATH": str(site), "HOME": str(tmp_path)}
    command = [site / "bin" / "gdviz", "--no-browser"]
    with harness.serving(command=command, env=env, cwd=tmp_path) as server:
        check(visit, server)
        loaded = subprocess.check_output(
            [sys.executable, "-c", "from gdviz.cli import APP; print(APP)"],
            env=env,
            cwd=tmp_path,
            text=True,
        )
        assert loaded.startswith(str(site))
