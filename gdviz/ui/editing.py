"""Editing small data in a table. The edits make a private copy, and the original stays."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from gdviz.data.table import Dataset, Table
from gdviz.ui.sources import Upload
from gdviz.ui.uploads import use
from gdviz.ui.visitor import Visitor

MOST_ROWS = 1000


def _as_frame(dataset: Dataset) -> pd.DataFrame:
    columns = {
        name: pd.to_datetime((values * 86400).round().astype("datetime64[s]"))
        if is_date
        else values
        for name, is_date, values in zip(
            dataset.x_names, dataset.x_is_date, dataset.x.T, strict=True
        )
    }
    return pd.DataFrame(columns | {dataset.y_name: dataset.y})


def show_editor(me: Visitor) -> None:
    study, state = me.study, st.session_state
    if len(study.dataset.y) > MOST_ROWS:
        st.write(f"Only data of up to {MOST_ROWS:,} rows can be edited here.")
        return
    # The editor records changes to the frame that it began with, so that frame must hold still.
    key = f"editor {state.setdefault('editors', 0)}"
    if key not in state or state["edited_study"] != study.key:
        state.update(editors=state["editors"] + 1, unedited=_as_frame(study.dataset))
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
