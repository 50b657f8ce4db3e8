"""The landscape in three dimensions."""

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.figures.labels import Labels
from gdviz.figures.landscape import View
from gdviz.figures.style import INK, Json, grey, pack, panel, plain
from gdviz.figures.timeline import Entry, kept_steps


def surface_panel(entry: Entry, labels: Labels, view: View) -> Json:
    problem = view.problem
    across, up, thetas = view.grid(41, problem.scaled_optimum)
    heights = problem.cost(thetas)

    # The path is laid on the surface shown, and stops where it leaves it.
    steps = kept_steps(entry.run.steps, 500)
    path = np.tile(problem.scaled_optimum[:, None], len(steps))
    path[view.pair] = entry.run.scaled_theta[steps][:, view.pair].T
    path = view.holds(path)

    def marks(points: Floats, **style: Json) -> Json:
        (x, y), z = points[view.pair], problem.cost(points)
        mode = "lines+markers"
        return {
            "type": "scatter3d",
            "x": pack(x),
            "y": pack(y),
            "z": pack(z),
            "mode": mode,
            **style,
        }

    surface = {
        "type": "surface",
        "x": pack(across),
        "y": pack(up),
        "z": pack(heights),
        "colorscale": [[0, "#5d6b85"], [0.3, "#a9b4c8"], [1, "#dfe4ee"]],
        "opacity": 0.45,
        "showscale": False,
        "hoverinfo": "skip",
        "contours": {"z": {"show": True, "color": "#5d6b85", "highlight": False}},
    }
    data = [
        surface,
        marks(
            path, line={"color": entry.color, "width": 6}, marker={"color": entry.color, "size": 3}
        ),
        marks(
            problem.scaled_optimum[:, None], marker={"color": INK, "size": 4, "symbol": "diamond"}
        ),
    ]
    scene: Json = {
        f"{name}axis": {
            "title": {"text": plain(title)},
            "gridcolor": grey(0.3),
            "zeroline": False,
            "nticks": 5,
        }
        for name, title in zip("xyz", [*view.titles(labels), "cost"], strict=True)
    }
    scene |= {
        "aspectratio": {"x": 1.2, "y": 1.2, "z": 0.6},
        "camera": {
            "eye": {"x": 1.15, "y": -1.0, "z": 1.35},
            "center": {"x": 0, "y": 0, "z": -0.25},
        },
    }
    note = "The whole run. Drag to turn it. The diamond is least squares."
    if problem.features > 1:
        note += " The other parameters are held at least squares."
    return panel("surface", "The cost surface", data, note, scene=scene)
