"""Editing small data in a table. The edits make a private copy, and the original stays."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from gdviz.data.table import Table
from gdviz.ui.visitor import Visitor
from gdviz.ui.widgets.uploads import use
from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.sources import Upload

MOST_ROWS = 1000


def _as_frame(prepared: PreparedData) -> pd.DataFrame:
    """The chosen columns first, then the others that could be chosen."""
    chosen, columns = (
        [*prepared.dataset.x_names, prepared.dataset.y_name],
        prepared.source.table.columns,
    )
    frame = {}
    for name in [*chosen, *(name for name in columns if len(columns[name].values))]:
        values, dated = columns[name].values, columns[name].kind == "date"
        frame[name] = (values * 86400).round().astype("datetime64[s]") if dated else values
    return pd.DataFrame(frame)


def show_editor(me: Visitor) -> None:
    prepared, state = me.prepared, st.session_state
    if len(prepared.source.table.lines) > MOST_ROWS:
        st.write(f"Only data of up to {MOST_ROWS:,} rows can be edited here.")
        return
    # The editor records changes to the frame that it began with, so that frame must hold still.
    key = f"editor {state.setdefault('editors', 0)}"
    if key not in state or state["edited_study"] != prepared.key:
        state.update(editors=state["editors"] + 1, unedited=_as_frame(prepared))
        key = f"editor {state['editors']}"
    state["edited_study"] = prepared.key

    st.caption("Change a value, or add a row at the bottom: try one far from the others.")
    frame = st.data_editor(
        state["unedited"],
        key=key,
        num_rows="dynamic",
        height=300,
        hide_index=True,
        on_change=lambda: state.update(has_edit=True),
    )
    if state.pop("has_edit", False):
        title = prepared.source.title.removesuffix(" (edited)") + " (edited)"
        settings = replace(me.settings, x=prepared.dataset.x_names, y=prepared.dataset.y_name)
        try:
            use(me, "edited", Upload(title, b"", {}), Table.from_frame(frame), settings)
        except ValueError as error:
            me.notices.append(f"The last edit is not in use. {error}")
        state["edited_study"] = me.prepared.key
        st.rerun()
