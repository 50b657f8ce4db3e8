"""The landscape in three dimensions."""

from collections.abc import Sequence

from gdviz.core.arrays import Floats
from gdviz.core.history import kept_steps
from gdviz.core.regression_run import RegressionRun
from gdviz.figures.kept_runs import KeptRun, drawn_kept_runs
from gdviz.figures.labels import Labels
from gdviz.figures.landscape import held_note
from gdviz.figures.style import INK, Json, grey, pack, panel, plain
from gdviz.figures.timeline import Entry
from gdviz.figures.view import View


def surface_panel(
    entry: Entry[RegressionRun], labels: Labels, view: View, kept_runs: Sequence[KeptRun] = ()
) -> Json:
    problem = view.problem
    grid = view.grid(41)
    across, up, heights = grid[0, 0], grid[1, :, 0], view.heights(grid)

    def laid_on_surface(path: Floats, mode: str, **style: Json) -> Json:
        """A path, indexed [parameter, step], as far as it stays on the surface shown."""
        points = view.holds(path)[view.pair]
        x, y, z = (pack(values) for values in (*points, view.heights(points)))
        return {"type": "scatter3d", "x": x, "y": y, "z": z, "mode": mode, **style}

    data = [
        ground_in_3d(across, up, heights),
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
    ]
    note = "The whole run. Drag to turn it."
    if view.is_lowest:
        diamond = {"color": INK, "size": 4, "symbol": "diamond"}
        data.append(laid_on_surface(view.held[:, None], "markers", marker=diamond))
        note += f" The diamond is {labels.best}."
    note = f"{note} {held_note(view, 'the diamond')}{view.sample_note}"
    return panel_in_3d(data, [*view.titles(labels), "cost"], note)


def ground_in_3d(
    across: Floats, up: Floats, heights: Floats, span: tuple[float, float] | None = None
) -> Json:
    return {
        "type": "surface",
        "x": pack(across),
        "y": pack(up),
        "z": pack(heights),
        "colorscale": [[0, "#5d6b85"], [0.3, "#a9b4c8"], [1, "#dfe4ee"]],
        **({"cmin": span[0], "cmax": span[1]} if span else {}),
        "opacity": 0.45,
        "showscale": False,
        "hoverinfo": "skip",
        "contours": {"z": {"show": True, "color": "#5d6b85", "highlight": False}},
    }


def panel_in_3d(
    data: list[Json],
    titles: Sequence[str],
    note: str,
    limits: Sequence[Sequence[float]] = (),
    widening: float = 1,
) -> Json:
    style = {"gridcolor": grey(0.3), "zeroline": False, "nticks": 5}
    scene: Json = {
        f"{name}axis": {"title": {"text": plain(title)}, **style}
        for name, title in zip("xyz", titles, strict=True)
    }
    for axis, ends in zip(scene.values(), limits, strict=False):
        axis["range"] = list(ends)
    scene["aspectratio"] = {"x": 1.2 * widening, "y": 1.2, "z": 0.6}
    eye = {"x": 1.15, "y": -1.0, "z": 1.35} if widening == 1 else {"x": 0.55, "y": -1.75, "z": 1.3}
    scene["camera"] = {"eye": eye, "center": {"x": 0, "y": 0, "z": -0.25}}
    return panel("surface", "The cost surface", data, note, scene=scene)
