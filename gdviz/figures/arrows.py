"""One step on the landscape: where its rows say downhill is, and where all the rows do."""

from dataclasses import replace

import numpy as np

from gdviz.core.step import WorkedStep
from gdviz.figures.labels import Labels
from gdviz.figures.landscape import View
from gdviz.figures.style import INK, Json, head, pack, trace


def arrows_panel(step: WorkedStep, labels: Labels, view: View, color: str) -> Json:
    here = step.before[0]
    at, view = here[view.pair], view.through(here)
    downhill = [(-view.problem.landscape.gradient(here)[view.pair], INK)]
    traces, note = [], "The arrow points downhill, against the gradient."
    if step.landscape is not view.problem.landscape:
        downhill.append((-step.gradient[view.pair], color))
        across, up, thetas = replace(view, reach=2 * view.reach).grid(61, here)
        with np.errstate(over="ignore"):
            heights = np.sqrt(step.landscape.cost(thetas)).clip(max=1e150)
        traces.append(
            {
                "type": "contour",
                "x": pack(across),
                "y": pack(up),
                "z": pack(heights),
                "contours": {"coloring": "none"},
                "ncontours": 14,
                "line": {"color": color, "width": 1},
                "opacity": 0.35,
                "hoverinfo": "skip",
            }
        )
        note = "Arrows point downhill. In colour: this step's rows alone. Uncoloured: all rows."

    if view.problem.features > 1:
        note += " Other parameters are held as they are now, and ★ is the best that leaves."

    # Both arrows are stretched alike, so that they can be seen and still compared.
    longest = max(np.abs(arrow / view.reach).max() for arrow, _ in downhill) or 1.0
    if (np.abs(at - view.centre) < 100 * view.reach).all():
        for arrow, shade in downhill:
            tip = {"symbol": "arrow", "angleref": "previous", "size": [0, 13], "color": shade}
            ends = np.array([at, at + 0.55 * arrow / longest]).T
            traces.append(
                trace(ends, "lines+markers", line={"color": shade, "width": 2.5}, marker=tip)
            )
        traces.append(trace(at[:, None], "markers", marker=head(color)))
    return view.panel(f"Before step {step.number:,}", labels, traces, note)
