"""The player outside the app: one HTML file that needs no network."""

import html
import json
import os
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np

from gdviz.core.checks import InputError
from gdviz.core.model import Model
from gdviz.core.problem import Problem
from gdviz.core.regression_run import RegressionRun
from gdviz.core.run import Run
from gdviz.core.surfaces.run import SurfaceRun
from gdviz.core.surfaces.surface import surface_of
from gdviz.figures.labels import Labels, Names
from gdviz.figures.run_names import model_traits
from gdviz.figures.scene import build_scene
from gdviz.figures.style import Json
from gdviz.figures.surfaces.scene import surface_scene
from gdviz.figures.timeline import entries_for

PLAYER = files("gdviz.figures") / "player"
SCRIPTS = [
    "frames.js",
    "boundary.js",
    "readout.js",
    "lookup.js",
    "overlay.js",
    "panel.js",
    "hover.js",
    "hand.js",
    "points.js",
    "rate.js",
    "playback.js",
    "player.js",
]


@cache
def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


@cache
def player_script() -> str:
    """The player as one module, with its markup and styles inside."""
    assets = {name: (PLAYER / f"player.{name}").read_text("utf-8") for name in ("html", "css")}
    scripts = [(PLAYER / name).read_text("utf-8") for name in SCRIPTS]
    return "\n".join([f"const ASSETS = {as_script(assets)};", *scripts])


def as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def as_script(value: object) -> str:
    """JSON that cannot close the script element that holds it."""
    return as_json(value).replace("<", "\\u003c")


class Animation:
    """A scene that can be saved as HTML, and that shows itself in Jupyter."""

    def __init__(self, scene: Json, title: str) -> None:
        self.scene, self.title = scene, title

    def to_html(self) -> str:
        return Template((PLAYER / "page.html").read_text("utf-8")).substitute(
            title=html.escape(self.title),
            plotly=plotly_script(),
            player=player_script(),
            scene=as_script(as_json(self.scene)),
        )

    def write_html(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.to_html(), encoding="utf-8")

    def _repr_html_(self) -> str:
        page = html.escape(self.to_html())
        size = 'style="width:100%;height:580px;border:0"'
        return f'<iframe title="gdviz" sandbox="allow-scripts" {size} srcdoc="{page}"></iframe>'


def _cost_of(model: Model) -> object:
    return model_traits(model), model.loss_factor


def animate(runs: Run | Sequence[Run], data: Names | None = None) -> Animation:
    """Animate a run, or race several on the same data or formula.

    `data` lends the axes its column names.
    """
    runs = [runs] if isinstance(runs, Run) else list(runs)
    on_data = [run for run in runs if isinstance(run, RegressionRun)]
    on_formulas = [run for run in runs if isinstance(run, SurfaceRun)]
    if (
        on_formulas
        and not on_data
        and len({r.surface.formula.expression for r in on_formulas}) == 1
    ):
        starts = tuple(run.plan.start for run in on_formulas)
        surface = surface_of(on_formulas[0].surface.formula.text, starts=starts)
        scene = surface_scene(entries_for(on_formulas), surface)
    elif on_data and not on_formulas and _share_a_cost([run.problem for run in on_data]):
        scene = build_scene(entries_for(on_data), Labels.of(on_data[0].problem, data))
    else:
        raise InputError(
            "Give one run, or several that share a formula, or their data, model, scale and cost."
        )
    return Animation(scene, "Gradient descent: " + ", ".join(run["label"] for run in scene["runs"]))


def _share_a_cost(problems: Sequence[Problem]) -> bool:
    return all(
        _cost_of(problem.model) == _cost_of(problems[0].model)
        and np.array_equal(problem.columns, problems[0].columns)
        for problem in problems
    )
