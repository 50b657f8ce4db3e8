"""Editing small data in a table."""

from collections.abc import Hashable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from gdviz.data.table import Table
from gdviz.ui.session import doing, session
from gdviz.workspace.actions.edits import back_to_original, can_undo, edit_rows, undo_edit
from gdviz.workspace.own_data import EditedCopy
from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.state import State

MOST_ROWS = 1000


@dataclass
class _Grid:
    """The widget records changes to the frame that it began with, so that must hold still."""

    number: int
    frame: pd.DataFrame
    showing: Hashable  # The data that the frame and the widget's changes add up to.
    has_new_edit: bool = False

    @property
    def key(self) -> str:
        return f"editor {self.number}"


def show_editor(state: State) -> None:
    prepared = state.prepared
    if len(prepared.source.table.lines) > MOST_ROWS:
        st.write(f"Only data of up to {MOST_ROWS:,} rows can be edited here.")
        return
    grid: _Grid | None = st.session_state.get("grid")
    if grid is None or grid.key not in st.session_state or grid.showing != state.fit_key:
        grid = _Grid(grid.number + 1 if grid else 0, _as_frame(prepared), state.fit_key)
        st.session_state["grid"] = grid

    is_copy = isinstance(state.work.own.get(state.settings.data), EditedCopy)
    st.caption("Change a value, or add a row at the bottom: try one far from the others.")
    with st.container(horizontal=True):
        st.button("Undo", disabled=not can_undo(state), on_click=doing(undo_edit))
        st.button("Back to the original", disabled=not is_copy, on_click=doing(back_to_original))
    # Streamlit gives some names, such as _index, a meaning of its own, so names are only labels.
    names = {f"column {position}": name for position, name in enumerate(grid.frame.columns)}
    edited = st.data_editor(
        grid.frame.set_axis(list(names), axis="columns"),
        column_config=names,
        key=grid.key,
        num_rows="dynamic",
        height=300,
        hide_index=True,
        on_change=lambda: setattr(grid, "has_new_edit", True),
    )
    if grid.has_new_edit:
        grid.has_new_edit = False
        table = Table.from_frame(edited.rename(columns=names))
        after = session().visitor.act(edit_rows, table)
        # After a refusal the grid starts afresh, so that it never shows what is not in use.
        grid.showing = after.fit_key if after.prepared.source.table is table else None
        st.rerun()


def _as_frame(prepared: PreparedData) -> pd.DataFrame:
    """The chosen columns first, then the others that could be chosen."""
    chosen, columns = [*prepared.key.x, prepared.key.y], prepared.source.table.columns
    frame = {}
    for name in [*chosen, *(name for name in columns if len(columns[name].values))]:
        values, dated = columns[name].values, columns[name].kind == "date"
        frame[name] = (values * 86400).round().astype("datetime64[s]") if dated else values
    return pd.DataFrame(frame)
