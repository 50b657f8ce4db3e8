"""The rings of equal cost. They are shapes, since Plotly looks over every trace at each frame."""

import contourpy
import numpy as np

from gdviz.core.arrays import Floats
from gdviz.core.problem import Problem, once_per_problem
from gdviz.figures.style import Json, grey
from gdviz.figures.view import View

# Shares of the view.
RINGS = np.array([2.6, 2.0, 1.55, 1.2, 0.9, 0.65, 0.44, 0.27, 0.13, 0.05, 0.015])
STYLE = {
    "type": "path",
    "layer": "below",
    "fillcolor": "rgba(128,128,128,0.04)",
    "line": {"color": grey(0.42), "width": 1},
}

# A circle as eight Bézier curves: a start, then two handles and an end for each.
_TURNS = np.exp(2j * np.pi * np.arange(9) / 8)
_HANDLE = 4j / 3 * np.tan(np.pi / 16)
_CURVES = np.append(
    1, np.transpose([_TURNS[:-1] * (1 + _HANDLE), _TURNS[1:] * (1 - _HANDLE), _TURNS[1:]])
)
CIRCLE = np.array([_CURVES.real, _CURVES.imag])


def contours(view: View) -> list[Json]:
    if view.problem.model.is_quadratic:
        return [STYLE | {"path": path} for path in _ellipses(view)]
    # The map stays as it is while the rate or the steps change.
    known, key = _known_maps(view.problem), (*view.pair, *view.held, *view.reach)
    paths = known.get(key) or _from_a_grid(view)
    if len(known) > 3:
        known.clear()
    known[key] = paths
    return [STYLE | {"path": path} for path in paths]


@once_per_problem
def _known_maps(problem: Problem) -> dict[tuple[float, ...], list[str]]:
    return {}


def _valley_axes(view: View) -> tuple[Floats, Floats]:
    """The directions across and along the valley, as columns, and how long it is along each."""
    rows = view.problem.bottom.bowl.condensed[view.pair] * view.reach[:, None]
    directions, steepness, _ = np.linalg.svd(rows, full_matrices=False)
    radii = steepness[0] / np.maximum(steepness, 1e-4 * steepness[0])
    return view.reach[:, None] * directions, radii


def _point_format(view: View, digits: int) -> str:
    digits += int(np.log10(1 + np.abs(view.centre / view.reach).max()))
    return f"%.{digits}g,%.{digits}g "


def _ellipses(view: View) -> list[str]:
    directions, radii = _valley_axes(view)
    ellipse, point = directions @ (radii[:, None] * CIRCLE), _point_format(view, 7)
    outline = f"M{point}{f'C{point * 3}' * 8}Z"
    return [outline % tuple((view.centre + ring * ellipse.T).ravel()) for ring in RINGS]


def _from_a_grid(view: View) -> list[str]:
    """The grid lies along the valley and is finest at its bottom, so that a narrow one shows."""
    directions, _ = _valley_axes(view)
    spacing = np.sinh(np.linspace(-3.6, 3.6, 61))
    offsets = np.array(np.meshgrid(*[2.8 * spacing / spacing[-1]] * 2))
    points = view.centre[:, None, None] + np.tensordot(directions, offsets, 1)
    heights = view.heights(points)
    across = np.multiply.outer(directions[:, 0], [RINGS[:-1], -RINGS[:-1]])
    levels = view.heights(view.centre[:, None, None] + across).mean(axis=0)
    if not view.is_lowest:  # Then there is lower ground than the centre.
        levels = np.append(levels[:-2], np.quantile(heights[heights <= levels[-3]], [0.5, 0.15]))
    lowlands = contourpy.contour_generator(points[0], points[1], heights)
    point, paths = _point_format(view, 4), []
    for level in levels[levels > heights.min()]:
        pieces = [np.asarray(piece) for piece in lowlands.filled(-np.inf, level)[0]]
        paths += [
            f"M{point}{f'L{point}' * (len(piece) - 1)}Z" % tuple(piece.ravel()) for piece in pieces
        ]
    return paths
