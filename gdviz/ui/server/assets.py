"""Plotly and the player, served by the app itself so that it needs no network."""

import gzip
import zlib
from collections.abc import Callable
from functools import cache

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gdviz.figures.animation import player_script, plotly_script

SCRIPTS: dict[str, Callable[[], str]] = {"plotly": plotly_script, "player": player_script}


@cache
def url_of(name: str) -> str:
    """Relative to a page. It changes with the content, so a browser may keep the file for ever."""
    return f"gdviz-assets/{name}.js?v={zlib.crc32(SCRIPTS[name]().encode()):x}"


@cache
def _zipped(name: str) -> bytes:
    return gzip.compress(SCRIPTS[name]().encode(), compresslevel=6)


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in SCRIPTS:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return Response(
            _zipped(name), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript"
        )
    return Response(SCRIPTS[name](), 200, headers, "text/javascript")


def routes() -> list[Route]:
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return [Route(f"/{prefix}/gdviz-assets/{{name}}.js".replace("//", "/"), _serve)]
