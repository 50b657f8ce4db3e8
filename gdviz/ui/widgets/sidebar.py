"""The sidebar: the data, the few settings that a beginner needs, and the rest folded away."""

from collections.abc import Callable

import streamlit as st

from gdviz.core.plan import Plan
from gdviz.figures.landscape import shown_pair
from gdviz.ui.visitor import Visitor
from gdviz.ui.widgets import data_controls
from gdviz.ui.widgets.controls import Controls, showing
from gdviz.ui.widgets.player import fingerprint
from gdviz.ui.widgets.uploads import uploader
from gdviz.workspace.links import short_query
from gdviz.workspace.sources import PRIVATE


def show_sidebar(me: Visitor, plan: Plan, main: Callable[[Controls], None], noisy: bool) -> None:
    """`main` draws the page's own settings."""
    if me.settings.present:
        return
    controls = Controls(me.settings, plan, me.change)
    with st.sidebar, st.container(gap="xsmall"):
        data_controls.choose_data(me, controls)
        if me.page != "compare":
            data_controls.offer_presets(me)
        if me.settings.data in PRIVATE or len(me.prepared.source.table.names) > 2:
            data_controls.choose_columns(me)
            data_controls.count_rows(me)
        uploader(me, "Or upload your own (CSV, text or .xlsx)")
        main(controls)
        fold = st.expander("More settings", key="more settings", on_change="rerun")
        if fold.open:
            with fold:
                _more_settings(me, controls, noisy)
        elif changed := _folded_changes(me, noisy):
            st.caption(f"Also set: {', '.join(changed)}.")


def _folded(me: Visitor, noisy: bool) -> list[str]:
    settings = me.settings
    return [
        *["beta"]
        * bool(settings.beta_name or (me.page, settings.race) == ("compare", "optimizers")),
        "schedule",
        *["half_life"] * (settings.schedule != "constant"),
        *["sampling", "seed"] * noisy,
        "cost",
        "tolerance",
    ]


def _folded_changes(me: Visitor, noisy: bool) -> list[str]:
    changed = short_query(me.settings)
    return [name.replace("_", "-") for name in ["start", *_folded(me, noisy)] if name in changed]


def _more_settings(me: Visitor, controls: Controls, noisy: bool) -> None:
    prepared, settings = me.prepared, me.settings
    units = "the data's own" if settings.scale == "none" else "standardized"
    controls.numbers(
        "start",
        "Start",
        ", ".join("0" * (prepared.problem.features + 1)),
        me.notices.append,
        f"The intercept, then each slope, in {units} units. You can also click the landscape.",
    )
    controls.show(*_folded(me, noisy))
    _choose_axes(me)
    st.button("Reset all settings", on_click=lambda: me.adopt(me.settings.reset()))


def _choose_axes(me: Visitor) -> None:
    """With several features, which two parameters the landscape shows."""
    prepared = me.prepared
    axes = shown_pair(prepared.problem, me.settings.axes)
    if prepared.problem.features == 1:
        return

    def choose(side: int) -> Callable[[int], None]:
        def report(j: int) -> None:
            other = axes[side] if j == axes[1 - side] else axes[1 - side]
            me.change(axes=(other, j) if side else (j, other))

        return report

    names = ["intercept", *prepared.labels.x_names]
    for side in (0, 1):
        shown = showing(f"axis {side} {fingerprint(names)}", axes[side], choose(side))
        st.selectbox(
            ["Landscape, across", "Landscape, up"][side],
            range(len(names)),
            format_func=names.__getitem__,
            **shown,
        )
