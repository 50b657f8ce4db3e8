"""The body of the data page."""

import streamlit as st

from gdviz.data.table import Dataset, Table
from gdviz.figures.fit import data_panel, drawn_rows
from gdviz.figures.labels import number
from gdviz.ui.shell import heading, show_notices
from gdviz.ui.tabs.editing import show_editor
from gdviz.ui.visitor import Visitor, visitor
from gdviz.ui.widgets import data_controls
from gdviz.ui.widgets.controls import Controls
from gdviz.ui.widgets.player import show_figure
from gdviz.ui.widgets.reading_controls import show_reading
from gdviz.ui.widgets.text import literal, table
from gdviz.ui.widgets.uploads import forget, receive, uploader
from gdviz.workspace.library import library
from gdviz.workspace.pinning import pin
from gdviz.workspace.prepared import PreparedData

MOST_LINES_LISTED = 12
MOST_PREVIEW_COLUMNS = 40


def show_data(title: str, sentence: str) -> None:
    me = visitor()
    prepared = me.prepared
    heading(me, title, lambda: pin(prepared, me.settings))
    me.notices += library().broken
    show_notices(me)
    choosing, looking = st.columns([2, 3], gap="medium")
    with choosing:
        st.markdown(sentence)
        uploader(me, "Upload a file (CSV, text or .xlsx)")
        _offer_paste(me)
        data_controls.choose_data(me, Controls(me.settings, prepared.plan(me.settings), me.change))
        data_controls.choose_columns(me)
        if st.button("Watch the descent on this data", type="primary"):
            st.switch_page(me.pages[me.settings.variant])
    with looking:
        with st.container():
            pending = me.upload("pending")
            if pending:
                _show_pending(me)
            elif me.settings.data == "upload" and (upload := me.upload("upload")):
                show_reading(me, "upload", upload)
            _show_left_out(prepared.dataset)
        show_figure(
            "scatter",
            data_panel(
                prepared.problem,
                prepared.labels,
                drawn_rows(prepared.problem),
                _fit_title(prepared),
            ),
            prepared.key,
        )
        preview, editor = st.tabs(["Preview", "Edit the rows"], key="data tab", on_change="rerun")
        with preview:
            _show_preview(prepared.source.table)
        if editor.open:
            with editor:
                show_editor(me)


def _fit_title(prepared: PreparedData) -> str:
    if prepared.problem.features > 1:
        return "Least squares, predicted against actual"
    intercept, slope = prepared.problem.optimum * prepared.labels.factors
    name = prepared.labels.parameter(1, stated=True)
    return f"Least squares: intercept {number(intercept)}, {name} {number(slope)}"


def _offer_paste(me: Visitor) -> None:
    def take() -> None:
        receive(me, "Pasted text", st.session_state["pasted"].encode(errors="replace"), {})

    with st.expander("Or paste from a spreadsheet"), st.form("paste", border=False):
        st.text_area("Cells, with or without a header", key="pasted")
        st.form_submit_button("Use these cells", on_click=take)


def _show_pending(me: Visitor) -> None:
    if pending := me.upload("pending"):
        with st.container(border=True):
            if pending.asks and "ambiguous" in pending.problem:
                st.markdown(f"**One question about {literal(pending.title)}**")
            else:
                st.error(literal(f"{pending.title} was not loaded. {pending.problem}"))
            show_reading(me, "pending", pending)
            if pending.table:
                _show_preview(pending.table)
            st.button("Discard this file", on_click=forget, args=(me, "pending"))


def _show_left_out(dataset: Dataset) -> None:
    if not dataset.left_out:
        return
    total = sum(map(len, dataset.left_out.values()))
    reasons = [
        f"- {literal(reason)}: {'line' if len(lines) == 1 else f'{len(lines):,} rows, on lines'} "
        + ", ".join(map(str, lines[:MOST_LINES_LISTED]))
        + " …" * (len(lines) > MOST_LINES_LISTED)
        for reason, lines in dataset.left_out.items()
    ]
    st.markdown(
        "\n".join([f"**{len(dataset.y):,} rows used. Lines left out: {total:,}.**", *reasons])
    )


def _show_preview(source: Table) -> None:
    names = source.names[:MOST_PREVIEW_COLUMNS]
    kinds = ["Read as", *(source.columns[name].kind for name in names)]
    rows = zip(map(str, source.lines), *(source.preview[name] for name in names), strict=False)
    table("The first rows", ["Line", *names], [kinds, *rows])


show_data("Your data", "A file stays in the server's memory, and no other visitor can see it.")
