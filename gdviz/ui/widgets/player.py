"""Mounting the player in a page, and hearing what is done to it."""

import json
import zlib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from gdviz.figures.style import Json
from gdviz.ui.server.assets import SCRIPTS, url_of

Listener = Callable[[Json], None]


@cache
def _component() -> Callable[..., Any]:
    script = (files("gdviz.ui.widgets") / "mount.js").read_text("utf-8")
    return st.components.v2.component("gdviz_player", js=script, isolate_styles=False)


def show_player(key: str, scene: Json, listener: Listener | None = None, **options: Any) -> None:
    """Options: a new `take` plays from the start, and a new `view` lets go of the zoom."""

    def hear() -> None:
        message = st.session_state[key].get("message")
        if isinstance(message, dict):
            st.session_state[f"{key} heard"] = message.get("id")
            if listener:
                listener(message)

    drawn = json.dumps(scene, separators=(",", ":"), allow_nan=False).encode()
    options |= {
        "id": f"{zlib.crc32(drawn):x}",
        "heard": st.session_state.get(f"{key} heard"),
        "scripts": {name: url_of(name) for name in SCRIPTS},
    }
    data = b'{"scene":%b,%b' % (drawn, json.dumps(options).encode()[1:])
    _component()(key=key, data=data, on_message_change=hear)


def show_figure(key: str, panel: Json, view: object = "") -> None:
    show_player(key, {"panels": [panel]}, view=fingerprint(view))


def fingerprint(*parts: object) -> str:
    return f"{zlib.crc32(repr(parts).encode()):x}"
