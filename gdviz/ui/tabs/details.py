"""The tabs under the player. Each is computed only while it is open."""

import json
from collections.abc import Callable

import streamlit as st

from gdviz.core.regression_run import RegressionRun
from gdviz.exports.script import DATA_FILE, needs_data_file, numpy_script
from gdviz.exports.tables import data_csv, steps_csv
from gdviz.figures.animation import Animation
from gdviz.figures.coefficients import coefficients_panel
from gdviz.figures.surface import surface_panel
from gdviz.figures.timeline import entries_for
from gdviz.figures.view import View
from gdviz.ui.session import session
from gdviz.ui.tabs.by_hand import show_step
from gdviz.ui.widgets.copyable import show_copyable
from gdviz.ui.widgets.player import show_figure
from gdviz.ui.widgets.text import table
from gdviz.workspace.coefficient_table import coefficient_table
from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.state import State

BY_HAND = "This step, by hand"


def open_tab(state: State) -> str | None:
    """Each page has its own, so that a newly opened page always plays."""
    title: str | None = st.session_state.get(f"tab {state.page}")
    return title


def show_details(state: State, run: RegressionRun, scene: str) -> None:
    tabs: dict[str, Callable[[], None]] = {
        "Coefficients": lambda: show_coefficients(state.prepared, run),
        BY_HAND: lambda: show_step(state, run),
        "3-D surface": lambda: _show_surface(state, run),
        "Code and downloads": lambda: _show_exports(state, run, scene),
    }
    containers = st.tabs(list(tabs), key=f"tab {state.page}", on_change="rerun")
    for tab, show in zip(containers, tabs.values(), strict=True):
        if tab.open:
            with tab:
                show()


def _show_surface(state: State, run: RegressionRun) -> None:
    if run.problem.parameters == 1:
        st.write("With one parameter the cost is no surface but a curve: the landscape above.")
        return
    view = View.around(run.problem, state.settings.axes, run.scaled_theta[0])
    panel = surface_panel(entries_for([run])[0], state.prepared.labels, view, state.kept_runs)
    show_figure("surface", panel, state.prepared.key)


def show_coefficients(prepared: PreparedData, run: RegressionRun) -> None:
    cells = coefficient_table(run, prepared.labels)
    if not run.problem.model.penalty:
        table("Coefficients", *cells)
        return
    numbers, picture = st.columns(2, gap="medium")
    with numbers:
        table("Coefficients", *cells)
    with picture:
        show_figure("coefficients", coefficients_panel(run, prepared.labels), prepared.key)


def _show_exports(state: State, run: RegressionRun, scene: str) -> None:
    dataset, variant, visitor = state.prepared.dataset, run.plan.variant, session().visitor
    script = numpy_script(run, dataset.x, dataset.y, state.prepared.labels.stated_periods)
    animation = Animation(json.loads(scene), f"{variant.capitalize()} gradient descent")

    # These are made on a click. They look up the run and the data so as not to keep them alive.
    def steps() -> bytes:
        now = visitor.state()
        labels = now.prepared.labels
        return steps_csv(now.prepared.run(now.settings), labels.bare_terms, labels.stated_periods)

    def data() -> bytes:
        now = visitor.state().prepared.dataset
        return data_csv(now.x, now.y, now.x_is_date)

    offer_downloads(variant, steps, animation, script, data if needs_data_file(run) else None)
    show_copyable(script, "python")


def offer_downloads(
    name: str,
    steps: Callable[[], bytes],
    animation: Animation,
    script: str,
    data: Callable[[], bytes] | None = None,
) -> None:
    files: list[tuple[str, str, Callable[[], str | bytes] | None]] = [
        ("Every step (CSV)", f"gdviz-{name}.csv", steps),
        ("The animation (offline HTML)", f"gdviz-{name}.html", animation.to_html),
        ("This script (Python)", f"gdviz-{name}.py", lambda: script),
        ("The script's data (CSV)", DATA_FILE, data),
    ]
    with st.container(horizontal=True):
        for label, file, make in files:
            if make:
                st.download_button(label, make, file, on_click="ignore", icon=":material/download:")
