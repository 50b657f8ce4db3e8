"""The tabs under the player. Each is computed only while it is open."""

import math
from collections.abc import Callable

import streamlit as st

from gdviz.core.cost import COSTS
from gdviz.core.run import Run
from gdviz.exports.script import DATA_FILE, needs_data_file, numpy_script
from gdviz.exports.tables import data_csv, steps_csv
from gdviz.figures.animation import Animation
from gdviz.figures.labels import number
from gdviz.figures.landscape import View
from gdviz.figures.style import Json
from gdviz.figures.surface import surface_panel
from gdviz.figures.timeline import entries_for
from gdviz.ui.tabs.by_hand import show_step
from gdviz.ui.visitor import Visitor
from gdviz.ui.widgets.player import show_figure
from gdviz.ui.widgets.text import table
from gdviz.workspace.prepared import PreparedData

BY_HAND = "This step, by hand"


def show_details(me: Visitor, run: Run, scene: Json) -> None:
    prepared, axes = me.prepared, me.settings.axes

    def surface() -> None:
        view = View.around(run.problem, axes, run.scaled_theta[0])
        show_figure(
            "surface", surface_panel(entries_for([run])[0], prepared.labels, view), prepared.key
        )

    tabs: dict[str, Callable[[], None]] = {
        "Coefficients": lambda: show_coefficients(prepared, run),
        BY_HAND: lambda: show_step(me, run),
        "3-D surface": surface,
        "Code and downloads": lambda: _show_exports(me, run, scene),
    }
    for tab, show in zip(
        st.tabs(list(tabs), key="tab", on_change="rerun"), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                show()


def show_coefficients(prepared: PreparedData, run: Run) -> None:
    labels, problem = prepared.labels, run.problem
    rows = [
        [labels.parameter(j, stated=True), number(here * factor, 6), number(best * factor, 6)]
        for j, (here, best, factor) in enumerate(
            zip(run.theta[-1], run.optimum, labels.factors, strict=True)
        )
    ]
    costs = [float(run.cost[-1]), problem.minimum]
    errors = [cost / COSTS[problem.convention] for cost in costs]
    variance = float(prepared.dataset.y.var())
    rows += [
        ["cost", *(number(cost, 6) for cost in costs)],
        ["RMSE", *(number(math.sqrt(error), 6) for error in errors)],
        [
            "R²",
            *(
                number(1 - error / variance) if variance else "none: y is constant"
                for error in errors
            ),
        ],
    ]
    table(
        "Coefficients", ["In the data's units", f"After step {run.steps:,}", "Least squares"], rows
    )


def _show_exports(me: Visitor, run: Run, scene: Json) -> None:
    script, variant = (
        numpy_script(run, me.prepared.dataset.x, me.prepared.dataset.y),
        run.plan.variant,
    )
    animation = Animation(scene, f"{variant.capitalize()} gradient descent")

    # These are made on a click. They look up the run and the data so as not to keep them alive.
    def steps() -> bytes:
        return steps_csv(me.prepared.run(me.settings), me.prepared.labels.x_names)

    def data() -> bytes:
        return data_csv(me.prepared.dataset.x, me.prepared.dataset.y)

    files: list[tuple[str, str, Callable[[], str | bytes]]] = [
        ("Every step (CSV)", f"gdviz-{variant}.csv", steps),
        ("The animation (offline HTML)", f"gdviz-{variant}.html", animation.to_html),
        ("This script (Python)", f"gdviz-{variant}.py", lambda: script),
    ]
    if needs_data_file(run):
        files.append(("The script's data (CSV)", DATA_FILE, data))
    with st.container(horizontal=True):
        for label, name, make in files:
            st.download_button(label, make, name, on_click="ignore", icon=":material/download:")
    st.code(script)
