"""The tab that works one step by hand."""

import numpy as np
import streamlit as st

from gdviz.core.run import Run
from gdviz.core.step import WorkedStep
from gdviz.figures.arrows import arrows_panel
from gdviz.figures.labels import SUBSCRIPTS, number
from gdviz.figures.landscape import View
from gdviz.figures.style import VARIANT_COLORS
from gdviz.ui import arithmetic
from gdviz.ui.controls import showing
from gdviz.ui.player import show_figure
from gdviz.ui.study import Study
from gdviz.ui.text import table

MOST_ROWS = 8


def show_step(study: Study, run: Run, axes: tuple[int, ...]) -> None:
    if run.steps == 0:
        st.write("This run has no step to show: it stopped before its first.")
        return

    def seek(step: int) -> None:
        count = st.session_state.get("seek", {"id": 0})["id"]
        st.session_state.update(seek={"id": count + 1, "step": step}, paused_at=step)

    at = min(max(st.session_state.get("paused_at", 1), 1), run.steps)
    step = WorkedStep(run, at)
    features = run.problem.features
    parameters = range(features + 1) if features <= 3 else sorted(axes)
    working, picture = st.columns([2, 1])
    with picture:
        st.number_input(
            "Step",
            min_value=1,
            help="Type any step, or move the player.",
            **showing("step", at, seek),
        )
        view = View.around(run.problem, axes, run.scaled_theta[0])
        show_figure(
            "arrows",
            arrows_panel(step, study.labels, view, VARIANT_COLORS[run.plan.variant]),
            study.key,
        )

    with working, st.container(key="working", gap="xsmall"):
        scaled = run.problem.scale != "none"
        st.markdown("**1. Predict, and take the residuals**" + " (in standardized units)" * scaled)
        st.latex(arithmetic.aligned(arithmetic.prediction_lines(step)))
        _show_rows(study, run, step, [j for j in parameters if j])
        st.markdown("**2. Average them into the gradient**")
        st.latex(arithmetic.aligned(arithmetic.gradient_lines(run, step, parameters)))
        st.markdown("**3. Step against it**")
        st.latex(arithmetic.aligned(arithmetic.update_lines(run, step, parameters)))
        if scaled:
            st.markdown("**4. Convert back to the data's units**")
            st.latex(arithmetic.aligned(arithmetic.conversion_lines(run, step, parameters)))
        before, after = (number(cost, arithmetic.DIGITS) for cost in run.cost[at - 1 : at + 1])
        only = " Only the two parameters on the landscape are worked." * (features > 3)
        st.caption(f"The cost over all rows goes from {before} to {after}.{only}")


def _show_rows(study: Study, run: Run, step: WorkedStep, features: list[int]) -> None:
    rows, shown = step.rows[:MOST_ROWS], slice(MOST_ROWS)
    x_names = [f"x{j}".translate(SUBSCRIPTS) for j in features]
    columns = [
        *step.x[features, shown],
        step.y[shown],
        step.y[shown] + step.residuals[shown],
        step.residuals[shown],
    ]
    header = [*x_names, "y", "ŷ", "r"]
    if run.problem.scale != "none":
        x, y = study.dataset.x[rows], study.dataset.y[rows]
        predicted = y + step.residuals[shown] * run.problem.scaling.y_unit
        columns += [*x.T[np.array(features) - 1], y, predicted, predicted - y]
        header += [f"{name} as given" for name in [*x_names, "y"]] + [
            "ŷ in y's units",
            "r in y's units",
        ]
    table(
        "The rows of this step",
        ["Row", *header],
        [
            [f"{row + 1:,}", *(number(value, arithmetic.DIGITS) for value in values)]
            for row, *values in zip(rows, *columns, strict=True)
        ],
    )
    if len(step.rows) > MOST_ROWS:
        st.caption(
            f"The first {MOST_ROWS} of this step's {len(step.rows):,} rows. The sums use them all."
        )
