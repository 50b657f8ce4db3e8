"""The third panel: the cost as a map over two parameters, with the others at least squares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.core.problem import Problem
from gdviz.figures.labels import Labels
from gdviz.figures.style import INK, Json, axis, grey, head, moving, panel, trace
from gdviz.figures.timeline import Entry, calmest_last

RINGS = np.array(
    [2.6, 2.0, 1.55, 1.2, 0.9, 0.65, 0.44, 0.27, 0.13, 0.05, 0.015]
)  # Shares of the view.

# A circle as eight Bézier curves: a start, then two handles and an end for each.
_TURNS = np.exp(2j * np.pi * np.arange(9) / 8)
_HANDLE = 4j / 3 * np.tan(np.pi / 16)
_CURVES = np.append(
    1, np.transpose([_TURNS[:-1] * (1 + _HANDLE), _TURNS[1:] * (1 - _HANDLE), _TURNS[1:]])
)
CIRCLE = np.array([_CURVES.real, _CURVES.imag])


def shown_pair(problem: Problem, chosen: Sequence[int]) -> list[int]:
    """With several features two slopes say most, since a standardized intercept stays at 0."""
    return list(chosen) or ([0, 1] if problem.features == 1 else [1, 2])


@dataclass(frozen=True, eq=False)
class View:
    """A window on the landscape, centred on its lowest point, in the units of the descent."""

    problem: Problem
    pair: list[int]
    centre: Floats
    reach: Floats  # From the centre to the edge, along each axis.

    @classmethod
    def around(cls, problem: Problem, pair: Sequence[int], start: Floats) -> "View":
        """It depends on the start only when it must, so that a click does not move the map."""
        pair = shown_pair(problem, pair)
        hessian = problem.landscape.hessian()
        unit = problem.spreads[-1] / problem.scaling.y_unit
        least = (0.4 * unit) ** 2 * problem.landscape.weight * problem.rows

        def reach_for(point: Floats) -> Floats:
            away = point - problem.scaled_optimum
            height = away[pair] @ hessian[np.ix_(pair, pair)] @ away[pair]
            if problem.features > 1:  # The other parameters can push this pair about on the way.
                height = max(height, away @ hessian @ away / 2)
            across = 0.9 * np.sqrt(max(height, least) / np.diag(hessian)[pair])
            reach: Floats = np.maximum(1.2 * np.abs(away[pair]), across)
            return np.full(2, reach.max()) if reach.max() < 2.5 * reach.min() else reach

        reach = reach_for(0 * start)
        if (np.abs(start - problem.scaled_optimum)[pair] > reach).any():
            reach = reach_for(start)
        return cls(problem, pair, problem.scaled_optimum[pair], reach)

    def through(self, theta: Floats) -> "View":
        """The slice with the other parameters as in θ, on which θ's gradient is at right angles."""
        if self.problem.features == 1:
            return self
        rows, pair = self.problem.landscape.condensed, self.pair
        away = np.linalg.lstsq(rows[pair].T, np.append(theta, -1) @ rows)[0]
        wider = max(1, 1.2 * np.abs(away / self.reach).max())
        return View(self.problem, pair, theta[pair] - away, wider * self.reach)

    def titles(self, labels: Labels) -> list[str]:
        names = [labels.parameter(j) for j in self.pair]
        if self.problem.scale == "none":  # The descent itself counts a date in days.
            return [
                f"{name} per day" if j and labels.per(j) else name
                for j, name in zip(self.pair, names, strict=True)
            ]
        return [f"standardized {name}" if len(name) < 10 else f"std. {name}" for name in names]

    def holds(self, path: Floats, margin: float = 1) -> Floats:
        """A path, indexed [parameter, step], up to where it is `margin` times out of the window."""
        inside = (np.abs(path[self.pair].T - self.centre) <= margin * self.reach).all(axis=1)
        return path[:, np.logical_and.accumulate(inside)]

    def grid(self, size: int, held: Floats) -> tuple[Floats, Floats, Floats]:
        """The two axes' values, and θ indexed [parameter, y, x] with the others as in `held`."""
        across, up = np.linspace(self.centre - self.reach, self.centre + self.reach, size).T
        thetas = held[:, None, None] * np.ones((size, size))
        thetas[self.pair] = np.meshgrid(across, up)
        return across, up, thetas

    def contours(self) -> list[Json]:
        """The cost is quadratic, so each contour is an ellipse.

        They are shapes, since Plotly looks over every trace again at each frame.
        """
        rows = self.problem.landscape.condensed[self.pair] * self.reach[:, None]
        directions, steepness, _ = np.linalg.svd(rows, full_matrices=False)
        radii = steepness[0] / np.maximum(steepness, 1e-4 * steepness[0])
        ellipse = self.reach[:, None] * (directions @ (radii[:, None] * CIRCLE))
        digits = 7 + int(np.log10(1 + np.abs(self.centre / self.reach).max()))
        pair = f"%.{digits}g,%.{digits}g "
        outline = f"M{pair}{f'C{pair * 3}' * 8}Z"
        style = {
            "type": "path",
            "layer": "below",
            "fillcolor": "rgba(128,128,128,0.04)",
            "line": {"color": grey(0.42), "width": 1},
        }
        return [
            style | {"path": outline % tuple((self.centre + ring * ellipse.T).ravel())}
            for ring in RINGS
        ]

    def panel(self, title: str, labels: Labels, traces: list[Json], note: str) -> Json:
        limits = np.array([self.centre - self.reach, self.centre + self.reach]).T
        x_axis, y_axis = (
            axis(name, span, showgrid=False, ticks="outside", tickcolor=grey(0.5))
            for name, span in zip(self.titles(labels), limits, strict=True)
        )
        if self.reach[0] == self.reach[1]:  # Equal units show the bowl's true shape.
            y_axis["scaleanchor"] = "x"
        elif self.reach.max() > 10 * self.reach.min():
            note += " The axes' scales differ: the valley is far narrower than it looks."
        star = {"symbol": "star", "size": 17, "color": INK}
        optimum = trace(self.centre[:, None], "markers", marker=star)
        return panel(
            "landscape",
            title,
            [optimum, *traces],
            note,
            xaxis=x_axis,
            yaxis=y_axis,
            shapes=self.contours(),
        )


def landscape_panel(
    entries: Sequence[Entry], labels: Labels, view: View, kept_runs: Sequence[tuple[Floats, Json]]
) -> Json:
    traces = [
        trace(view.holds(path, 60)[view.pair], "lines", line=line) for path, line in kept_runs
    ]
    start = entries[0].run.scaled_theta[0, view.pair]
    ring = {"symbol": "circle-open", "size": 12, "color": INK}
    traces.append(trace(start[:, None], "markers", marker=ring))
    for index, entry in calmest_last(entries):
        line = {"color": entry.color, "width": 1.5 if entry.run.plan.batching.noisy else 2}
        traces.append(moving(index, "path", "lines", line=line))
        if len(entries) == 1 and not entry.run.plan.batching.noisy:
            traces.append(
                moving(0, "footprints", "markers", marker={"color": entry.color, "size": 5})
            )
        traces.append(moving(index, "position", "markers", marker=head(entry.color)))
    note = (
        "Other parameters held at least squares."
        if view.problem.features > 1
        else "★ least squares."
    )
    return view.panel("The landscape", labels, traces, note)
