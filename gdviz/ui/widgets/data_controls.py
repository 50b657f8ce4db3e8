"""Choosing the data and its columns."""

import streamlit as st

from gdviz.data.examples import EXAMPLES
from gdviz.data.limits import MOST_FEATURES
from gdviz.ui.visitor import Visitor
from gdviz.ui.widgets.controls import Controls, showing
from gdviz.ui.widgets.player import fingerprint
from gdviz.ui.widgets.text import literal
from gdviz.workspace.library import library
from gdviz.workspace.links import settings_of
from gdviz.workspace.sources import PRIVATE


def choose_data(me: Visitor, controls: Controls) -> None:
    own = {slot: f"Yours: {upload.title}" for slot in PRIVATE if (upload := me.upload(slot))}
    titles = own | {name: name for name in library().files}
    titles |= {name: example.title for name, example in EXAMPLES.items()}

    def switch(data: str) -> None:
        before = me.settings
        me.change(data=data)
        me.mention_resets(before)

    shown = showing(f"data {fingerprint(titles)}", me.settings.data, switch)
    st.selectbox("Data", list(titles), format_func=titles.__getitem__, filter_mode=None, **shown)
    if teaches := me.prepared.source.teaches:
        st.caption(teaches)
    if me.settings.data == "generated":
        for pair in [("slope", "intercept"), ("noise", "rows")]:
            for column, name in zip(st.columns(2), pair, strict=True):
                with column:
                    controls.show(name)


def offer_presets(me: Visitor) -> None:
    def apply(query: str) -> None:
        me.adopt(settings_of(query, me.settings.reset()))
        me.take += 1
        me.going_to = me.settings.variant

    if presets := me.prepared.source.presets:
        with st.container(horizontal=True):
            for label, query in presets.items():
                st.button(
                    label,
                    help=f"Sets `{query.replace('&', '`, `')}`",
                    on_click=apply,
                    args=(query,),
                )


def choose_columns(me: Visitor) -> None:
    """x and y. Picking one as the other swaps them."""
    table, dataset = me.prepared.source.table, me.prepared.dataset
    (x, *more), y = dataset.x_names, dataset.y_name

    def choose(new_x: str, new_y: str) -> None:
        me.change(x=(new_x, *(name for name in more if name not in (new_x, new_y))), y=new_y)

    left, right = st.columns(2) if max(len(x), len(y)) < 9 else [st.container()] * 2
    key = fingerprint(me.prepared.source.key)
    left.selectbox(
        "x",
        table.names_of("number", "date"),
        **showing(f"x {key}", x, lambda new: choose(new, x if new == y else y)),
    )
    right.selectbox(
        "y",
        table.names_of("number"),
        **showing(f"y {key}", y, lambda new: choose(y if new == x else x, new)),
    )
    if others := [name for name in table.names_of("number", "date") if name not in (x, y)]:
        st.multiselect(
            "More features",
            others,
            max_selections=MOST_FEATURES - 1,
            placeholder="None",
            **showing(f"more {key}", more, lambda names: me.change(x=(x, *names), y=y)),
        )


def count_rows(me: Visitor) -> None:
    dataset = me.prepared.dataset
    left_out = sum(map(len, dataset.left_out.values()))
    label = f"{len(dataset.y):,} rows used" + f", {left_out:,} left out" * bool(left_out)
    st.page_link(me.pages["data"], label=literal(label), icon=":material/table:")
