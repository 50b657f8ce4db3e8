"""Mounting the player in a page, and hearing what is done to it."""

import json
import math
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from gdviz.core.run import Run
from gdviz.figures.labels import number
from gdviz.figures.style import Json
from gdviz.ui.assets import SCRIPTS, url_of
from gdviz.ui.settings import Settings
from gdviz.ui.study import Study

Listener = Callable[[Json], None]


@cache
def _component() -> Callable[..., Any]:
    script = (files("gdviz.ui") / "mount.js").read_text("utf-8")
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


def rate_span(study: Study, settings: Settings, limit: float | None) -> tuple[float, float]:
    """Powers of ten that bracket the interesting rates, whatever the rate is now."""
    if limit:
        return math.log10(limit) - 4, math.log10(limit) + 0.6
    good = math.log10(study.plan(replace(settings, lr=None)).learning_rate)
    return good - 2.5, good + 2.5


def rate_bar(study: Study, settings: Settings, run: Run) -> Json:
    limit, here = run.stability_limit, math.log10(run.learning_rate)
    low, high = rate_span(study, settings, limit)
    label = f"{run.plan.optimizer.title} has no stability limit"
    if limit:
        label = f"limit {'≈ ' * run.plan.batching.noisy}{number(limit)}"
    return {
        "value": run.learning_rate,
        "span": [math.floor(10 * min(low, here)) / 10, math.ceil(10 * max(high, here)) / 10],
        "limit": limit,
        "limitLabel": label,
        "auto": settings.lr is None,
    }
