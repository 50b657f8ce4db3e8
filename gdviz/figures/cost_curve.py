"""The second panel: the cost as the run goes on."""

from collections.abc import Sequence

import numpy as np

from gdviz.core.arrays import Floats, Ints
from gdviz.figures.style import BEST_LINE, Json, axis, head, moving, padded, panel, trace
from gdviz.figures.timeline import CLOCKS, Entry, calmest_last, on_clock

HEADROOM = 8  # A rising cost is followed to this many times its start, then leaves the chart.


def cost_panel(
    entries: Sequence[Entry],
    clock: str,
    kept_runs: Sequence[tuple[Ints, Floats, Json]],
    log_clock: bool,
) -> Json:
    runs = [entry.run for entry in entries]
    problem = runs[0].problem
    spans = np.array([on_clock(run, np.array([1, max(run.steps, 1)]), clock) for run in runs])
    start, highest = float(runs[0].cost[0]), max(float(run.cost.max()) for run in runs)
    lowest = max(problem.minimum, min(float(run.cost.min()) for run in runs), 1e-20 * start, 1e-200)
    top = min(highest, HEADROOM * max(start, problem.minimum)) or 1.0

    data = [trace((steps, costs), "lines", line=line) for steps, costs, line in kept_runs]
    for index, entry in calmest_last(entries):
        line = {"color": entry.color, "width": 2.5 if len(entries) == 1 else 2}
        if log_clock:  # A slanted line would promise progress before the first step is paid for.
            line["shape"] = "hv"
        data.append(moving(index, "costs", "lines", line=line, hoverinfo="x+y"))
        data.append(moving(index, "cost", "markers", marker=head(entry.color)))

    end = spans.max()
    if log_clock:
        x_axis = axis(
            f"{CLOCKS[clock]} (log scale)", padded(np.log10(spans), 0.05), type="log", dtick=1
        )
    else:
        x_axis = axis(CLOCKS[clock], [-0.02 * end, 1.03 * end])
    minimum = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "line": BEST_LINE}
    figure = panel(
        "cost",
        "The cost",
        data,
        f"{'½ × mean' if problem.convention == 'half-mse' else 'Mean'} squared error, all rows.",
        xaxis=x_axis,
        yaxis=axis("cost", [-0.02 * top, 1.06 * top]),
        shapes=[minimum | {"y0": problem.minimum, "y1": problem.minimum}],
    )
    floor = problem.minimum if lowest < 100 * problem.minimum else lowest
    log_range = padded(np.log10([floor, max(highest, 1.5 * floor)]), 0.05)
    return figure | {"logAxis": axis("cost", log_range, type="log", exponentformat="power")}
