"""The sidebar: the data, the few settings that a beginner needs, and the rest folded away."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from gdviz.core.plan import Plan
from gdviz.data.examples import EXAMPLES
from gdviz.figures.landscape import shown_pair
from gdviz.ui.session import doing, showing
from gdviz.ui.widgets import data_controls
from gdviz.ui.widgets.controls import Controls
from gdviz.ui.widgets.player import fingerprint
from gdviz.ui.widgets.uploads import uploader
from gdviz.workspace.actions.changes import reset_settings
from gdviz.workspace.actions.player import choose_axis
from gdviz.workspace.links import short_query
from gdviz.workspace.settings import DECLARATIONS
from gdviz.workspace.state import State


def show_sidebar(state: State, plans: Sequence[Plan], main: Callable[[Controls], None]) -> None:
    """`plans` are those of the page's runs, and `main` draws the page's own settings."""
    settings = state.settings
    if settings.present:
        return
    shown = next((plan for plan in plans if plan.variant == "mini-batch"), plans[0])
    controls, folded = Controls(settings, shown), _folded(plans)
    with st.sidebar, st.container(gap="xsmall"):
        data_controls.choose_data(state)
        if state.page != "compare":
            data_controls.offer_presets(state)
        if settings.data not in EXAMPLES or len(state.prepared.source.table.names) > 2:
            data_controls.choose_columns(state)
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                data_controls.count_rows(state)
                data_controls.offer_to_forget(state)
        uploader("Or upload a CSV or spreadsheet")
        main(controls)
        fold = st.expander("More settings", key="more settings", on_change="rerun")
        if fold.open:
            with fold:
                controls.numbers("start", ", ".join(["0"] * len(shown.start)))
                controls.show(*folded)
                _choose_axes(state)
                st.button("Reset all settings", on_click=doing(reset_settings))
        elif changed := [name for name in ["start", *folded] if name in short_query(settings)]:
            st.caption(f"Also set: {', '.join(DECLARATIONS[name].label for name in changed)}.")


def _folded(plans: Sequence[Plan]) -> list[str]:
    """The settings that have an effect on these runs."""
    has_effect = {
        "beta": any("beta" in name for plan in plans for name in vars(plan.optimizer)),
        "schedule": True,
        "half_life": any(plan.schedule != "constant" for plan in plans),
        "sampling": any(plan.variant != "batch" for plan in plans),
        "seed": any(plan.variant != "batch" for plan in plans),
        "cost": True,
        "tolerance": True,
    }
    return [name for name, shown in has_effect.items() if shown]


def _choose_axes(state: State) -> None:
    """With several features, which two parameters the landscape shows."""
    prepared = state.prepared
    if prepared.problem.features == 1:
        return
    axes = shown_pair(prepared.problem, state.settings.axes)
    names = ["intercept", *prepared.labels.x_names]
    for side, label in enumerate(["Landscape, across", "Landscape, up"]):
        shown = showing(
            f"axis {side} {fingerprint(names)}", axes[side], partial(choose_axis, side=side)
        )
        st.selectbox(label, range(len(names)), format_func=names.__getitem__, **shown)
