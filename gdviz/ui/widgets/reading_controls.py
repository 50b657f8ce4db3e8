"""Showing how a file was read, and letting the visitor answer or overrule it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from gdviz.data.separators import SEPARATORS
from gdviz.data.table import Table
from gdviz.data.text import ENCODINGS
from gdviz.ui.session import doing, showing
from gdviz.ui.widgets.text import literal
from gdviz.workspace.own_data import File
from gdviz.workspace.state import State

CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "separator": ("Separator", {mark: name.capitalize() for mark, name in SEPARATORS.items()}),
    "decimal": ("Decimal mark", {".": "Point, as in 1,234.5", ",": "Comma, as in 1.234,5"}),
    "day_first": ("Dates", {True: "Day first, as in 31/12", False: "Month first, as in 12/31"}),
    "encoding": (
        "Encoding",
        ENCODINGS
        | {
            "utf_16_le": "UTF-16 with no mark",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "cp1255": "Hebrew",
            "cp1256": "Arabic",
            "mac_roman": "Mac (Western)",
            "cp932": "Japanese",
            "gb18030": "Simplified Chinese",
            "big5": "Traditional Chinese",
            "cp949": "Korean",
        },
    ),
}


def show_reading(
    file: File, table: Table | None, reread: Callable[[State, str, Any], State]
) -> None:
    def bound(option: str, value: Any) -> dict[str, Any]:
        return showing(f"reading {option}", value, lambda state, new: reread(state, option, new))

    for option, kind in [("decimal", "number"), ("day_first", "date")]:
        columns = table.columns.items() if table else ()
        if asked := [(name, c.question) for name, c in columns if c.question and c.kind == kind]:
            st.info(literal("“{}” {}.".format(*asked[0])))
            with st.container(horizontal=True):
                for answer, label in CHOICES[option][1].items():
                    st.button(label, on_click=doing(reread, option, answer))
    if table:
        st.markdown(literal(table.summary))
        if len(table.sheets) > 1:
            st.selectbox("Sheet", table.sheets, width=300, **bound("sheet", table.sheet))

    with st.expander("Read it differently", expanded=table is None), st.container(horizontal=True):
        st.number_input(
            "Header row",
            step=1,
            value=None,
            placeholder="Automatic",
            help="The line that holds the column names, or 0 if there is none.",
            **bound("header", file.options.get("header")),
        )
        for name, (label, titles) in CHOICES.items():
            if not (table and table.sheets and name in ("separator", "encoding")):
                shown = bound(name, file.options.get(name))
                st.selectbox(
                    label, list(titles), None, titles.__getitem__, placeholder="Automatic", **shown
                )
