"""Editing small data in a table. The edits make a private copy, and the original stays."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from gdviz.data.table import Table
from gdviz.ui.sources import Upload
from gdviz.ui.study import Study
from gdviz.ui.uploads import use
from gdviz.ui.visitor import Visitor

MOST_ROWS = 1000


def _as_frame(study: Study) -> pd.DataFrame:
    """The chosen columns first, then the others that could be chosen."""
    chosen, columns = [*study.dataset.x_names, study.dataset.y_name], study.source.table.columns
    frame = {}
    for name in [*chosen, *(name for name in columns if len(columns[name].values))]:
        values, dated = columns[name].values, columns[name].kind == "date"
        frame[name] = (values * 86400).round().astype("datetime64[s]") if dated else values
    return pd.DataFrame(frame)


def show_editor(me: Visitor) -> None:
    study, state = me.study, st.session_state
    if len(study.source.table.lines) > MOST_ROWS:
        st.write(f"Only data of up to {MOST_ROWS:,} rows can be edited here.")
        return
    # The editor records changes to the frame that it began with, so that frame must hold still.
    key = f"editor {state.setdefault('editors', 0)}"
    if key not in state or state["edited_study"] != study.key:
        state.update(editors=state["editors"] + 1, unedited=_as_frame(study))
        key = f"editor {state['editors']}"
    state["edited_study"] = study.key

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
        title = study.source.title.removesuffix(" (edited)") + " (edited)"
        settings = replace(me.settings, x=study.dataset.x_names, y=study.dataset.y_name)
        try:
            use(me, "edited", Upload(title, b"", {}), Table.from_frame(frame), settings)
        except ValueError as error:
            me.notices.append(f"The last edit is not in use. {error}")
        state["edited_study"] = me.study.key
        st.rerun()
