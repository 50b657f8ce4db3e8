"""The `gdviz` command."""

import argparse
import os
import socket
import threading
import time
import webbrowser
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries its own copy of the app. A checkout runs the one beside the package.
APP = PACKAGE / "site" / "app.py" if (PACKAGE / "site").is_dir() else PACKAGE.parent / "app.py"


def main() -> None:
    parser = argparse.ArgumentParser(prog="gdviz", description="Watch gradient descent fit a line.")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other computers join")
    parser.add_argument("--port", type=int, default=8501, help="default: 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--content", type=Path, metavar="DIR", help="add data and lesson files")
    parser.add_argument("--prefix", metavar="PATH", help="serve under a URL prefix, such as /gd")
    options = parser.parse_args()

    if options.content:
        if not options.content.is_dir():
            parser.error(f"--content: {options.content} is not a folder")
        os.environ["GDVIZ_CONTENT"] = str(options.content.resolve())
    local = "localhost" if options.host in ("0.0.0.0", "::", "127.0.0.1") else options.host
    flags = [
        f"--server.address={options.host}",
        f"--server.port={options.port}",
        f"--browser.serverAddress={local}",
    ]
    prefix = (options.prefix or "").strip("/")
    if prefix:
        flags.append(f"--server.baseUrlPath={prefix}")
    if not options.no_browser:
        threading.Thread(
            target=_open_when_ready, args=(local, options.port, prefix), daemon=True
        ).start()

    from streamlit.web.cli import main as streamlit  # Slow to load, so --help comes first.

    streamlit(["run", str(APP), *flags], prog_name="streamlit")


def _open_when_ready(host: str, port: int, prefix: str) -> None:
    for _ in range(150):
        time.sleep(0.2)
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            continue
        webbrowser.open(f"http://{host}:{port}/{prefix}")
        return


if __name__ == "__main__":
    main()
