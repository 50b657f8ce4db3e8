"""The tab that works one step by hand."""

import streamlit as st

from gdviz.core.arrays import Floats
from gdviz.core.run import Run
from gdviz.core.step import WorkedStep
from gdviz.figures.arrows import arrows_panel
from gdviz.figures.labels import SUBSCRIPTS, number
from gdviz.figures.landscape import View
from gdviz.figures.style import VARIANT_COLORS
from gdviz.ui.session import showing
from gdviz.ui.widgets.player import show_figure
from gdviz.ui.widgets.text import literal, table
from gdviz.workspace import arithmetic
from gdviz.workspace.actions.player import type_step
from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.state import State

MOST_ROWS = 5


def show_step(state: State, run: Run) -> None:
    prepared, axes = state.prepared, state.settings.axes
    if run.steps == 0:
        st.write("This run has no step to show: it stopped before its first.")
        return

    at = min(max(state.playback.paused_at, 1), run.steps)
    step = WorkedStep(run, at)
    features, view = run.problem.features, View.around(run.problem, axes, run.scaled_theta[0])
    parameters = range(features + 1) if features <= 3 else sorted(view.pair)
    working, picture = st.columns([2, 1])
    with picture:
        st.number_input(
            "Step",
            step=1,
            help="Type any step, or move the player.",
            **showing("step", at, type_step),
        )
        show_figure(
            "arrows",
            arrows_panel(step, prepared.labels, view, VARIANT_COLORS[run.plan.variant]),
            prepared.key,
        )

    with working, st.container(key="working"):
        scaled = run.problem.scale != "none"
        st.markdown("**1. Predict, and take the residuals**")
        _show(arithmetic.prediction_lines(step))
        _show_rows(prepared, run, step, [j for j in parameters if j])
        st.markdown("**2. Average them into the gradient**")
        _show(arithmetic.gradient_lines(run, step, parameters))
        st.markdown("**3. Step against it**")
        _show(arithmetic.update_lines(run, step, parameters))
        if scaled:
            st.markdown("**4. Convert back to the data's units**")
            _show(arithmetic.conversion_lines(run, step, parameters))
        before, after = (number(cost, arithmetic.DIGITS) for cost in run.cost[at - 1 : at + 1])
        notes = [f"The cost over all rows goes from {before} to {after}."]
        if features > 3:
            notes.append("Only the two parameters on the landscape are worked.")
        labels = prepared.labels
        for j in (j for j in parameters if j and labels.per(j)):
            stated = number(run.theta[at, j] * labels.factors[j], arithmetic.DIGITS)
            notes.append(
                f"{labels.x_names[j - 1]} counts days since 1970, so its slope here is per day. "
                f"That is {stated}{labels.per(j)}."
            )
        st.caption(literal(" ".join(notes)))


def _show(lines: list[str]) -> None:
    st.latex(arithmetic.aligned(lines), width="content")


def _show_rows(prepared: PreparedData, run: Run, step: WorkedStep, features: list[int]) -> None:
    rows, residuals = step.rows[:MOST_ROWS], step.residuals[:MOST_ROWS]

    def show(title: str, names: list[str], x: Floats, y: Floats, errors: Floats) -> None:
        values = zip(rows, *x, y, y + errors, errors, strict=True)
        cells = [
            [f"{row + 1:,}", *(number(v, arithmetic.DIGITS) for v in rest)] for row, *rest in values
        ]
        table(title, [title, *names, "prediction ŷ", "residual r"], cells)

    scaled = run.problem.scale != "none"
    symbols = [*(f"x{j}".translate(SUBSCRIPTS) for j in features), "y"]
    show(
        "Row, standardized" if scaled else "Row",
        symbols,
        step.x[features, :MOST_ROWS],
        step.y[:MOST_ROWS],
        residuals,
    )
    if scaled:
        data, chosen = prepared.dataset, [j - 1 for j in features]
        names = [*(data.x_names[j] for j in chosen), data.y_name]
        show(
            "Row, as given",
            names,
            data.x[rows].T[chosen],
            data.y[rows],
            residuals * run.problem.scaling.y_unit,
        )
    if len(step.rows) > MOST_ROWS:
        st.caption(
            f"The first {MOST_ROWS} of this step's {len(step.rows):,} rows. The sums use them all."
        )
