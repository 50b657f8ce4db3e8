"""Taking in a visitor's file. Nothing they had changes until the new file proves usable."""

import io
import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gdviz.data.limits import MOST_BYTES
from gdviz.data.reading import read_table
from gdviz.data.table import Table
from gdviz.ui.visitor import Visitor
from gdviz.workspace.prepared import prepare
from gdviz.workspace.settings import Settings
from gdviz.workspace.sources import UPLOADS, Source, Upload


def uploader(me: Visitor, label: str) -> None:
    # A new key empties the widget, so the same file can be sent again.
    key = f"uploader {st.session_state.setdefault('uploads', 0)}"

    def take() -> None:
        if (file := st.session_state[key]) is None:
            return
        with st.spinner("Reading the file…"):
            receive(me, file.name, file.getvalue(), {})
        st.session_state["uploads"] += 1
        # Streamlit would hold its own copy until long after the visitor has left.
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]

    st.file_uploader(label, key=key, on_change=take, max_upload_size=MOST_BYTES // 2**20)


def receive(me: Visitor, title: str, raw: bytes, options: Mapping[str, Any]) -> None:
    upload, before, held = Upload(title[:100], raw, options), me.settings, me.upload("upload")
    again = held is not None and held.raw is raw and before.data == "upload"
    try:
        table = read_table(io.BytesIO(raw), **options)
        upload = replace(upload, table=table)
        wanted = before if again else me.awaited
        fresh = wanted is None or not {*wanted.x, wanted.y} <= {*table.names_of("number", "date")}
        if wanted is None or fresh:
            x, y = table.propose()
            wanted = replace(before, data="").changed(data="upload", x=(x,), y=y)
        use(me, "upload", upload, table, replace(wanted, variant=before.variant))
    except ValueError as error:
        if again and not upload.asks:
            me.notices.append(f"Read that way it gives no table, so nothing has changed. {error}")
            return
        _hold(me, "pending", replace(upload, problem=str(error)), secrets.token_hex())
        if upload.asks:
            me.going_to = "data"
        elif me.page != "data":
            me.notices.append(f"{upload.title} was not loaded. {error}")
    else:
        if fresh:
            me.mention_resets(before)
        me.awaited = None
        forget(me, "pending")


def use(me: Visitor, slot: str, upload: Upload, table: Table, settings: Settings) -> None:
    """Make this table the visitor's data, or raise a ValueError and change nothing."""
    token, settings = secrets.token_hex(), replace(settings, data=slot)
    source = Source(token, upload.title, table, settings.x, settings.y)
    prepare(source, settings)
    _hold(me, slot, replace(upload, table=table, source=source), token)
    me.adopt(settings)
    me.take += 1
    if slot == "upload":
        me.start_afresh()


def forget(me: Visitor, slot: str) -> None:
    UPLOADS.drop(me.tokens.pop(slot, None))


def _hold(me: Visitor, slot: str, upload: Upload, token: str) -> None:
    forget(me, slot)
    me.tokens[slot] = token
    UPLOADS.put(token, upload)
