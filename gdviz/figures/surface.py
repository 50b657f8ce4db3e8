"""The landscape in three dimensions."""

from collections.abc import Sequence

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.figures.kept_runs import KeptRun, drawn_kept_runs
from gdviz.figures.labels import Labels
from gdviz.figures.landscape import View
from gdviz.figures.style import INK, Json, grey, pack, panel, plain
from gdviz.figures.timeline import Entry, kept_steps


def surface_panel(
    entry: Entry, labels: Labels, view: View, kept_runs: Sequence[KeptRun] = ()
) -> Json:
    problem = view.problem
    across, up, thetas = view.grid(41, problem.scaled_optimum)
    heights = problem.cost(thetas)

    def laid_on_surface(path: Floats, mode: str, **style: Json) -> Json:
        """A path, indexed [parameter, step], as far as it stays on the surface shown."""
        points = np.tile(problem.scaled_optimum[:, None], path.shape[1])
        points[view.pair] = path[view.pair]
        points = view.holds(points)
        x, y, z = (pack(values) for values in (*points[view.pair], problem.cost(points)))
        return {"type": "scatter3d", "x": x, "y": y, "z": z, "mode": mode, **style}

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
        *(
            laid_on_surface(kept.path, "lines", line=kept.line | {"width": 5})
            for kept in drawn_kept_runs(kept_runs, problem)
        ),
        laid_on_surface(
            entry.run.scaled_theta[kept_steps(entry.run.steps, 500)].T,
            "lines+markers",
            line={"color": entry.color, "width": 6},
            marker={"color": entry.color, "size": 3},
        ),
        laid_on_surface(
            problem.scaled_optimum[:, None],
            "markers",
            marker={"color": INK, "size": 4, "symbol": "diamond"},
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
