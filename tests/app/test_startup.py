import asyncio
import io
from unittest.mock import Mock

import requests
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from gdviz.ui.startup import lifespan


def once_started(job):
    async def run():
        async with lifespan(None):
            return await job()

    return asyncio.run(run())


def test_a_request_from_another_site_makes_no_outside_call(monkeypatch):
    monkeypatch.setattr(requests, "get", fetch := Mock())
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)

    async def vet():
        return is_url_from_allowed_origins("http://elsewhere.example")

    assert not once_started(vet) and not fetch.called


def test_the_largest_upload_stays_in_memory():
    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'
        yield b"1" * 50 * 2**20
        yield b"\r\n--b--\r\n"

    parser = MultiPartParser(Headers({"Content-Type": "multipart/form-data; boundary=b"}), body())
    assert isinstance(once_started(parser.parse)["f"].file._file, io.BytesIO)
