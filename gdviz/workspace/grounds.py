"""What a run descends: data under a model, or a formula. Lessons and the rate bar take either."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gdviz.core.arrays import Ints
from gdviz.core.fan import fan
from gdviz.core.plan import Plan
from gdviz.core.regression_run import RegressionRun
from gdviz.core.run import Run
from gdviz.core.surfaces.run import SurfaceRun, surface_fan
from gdviz.core.work_limits import most_quick_rates
from gdviz.figures.kept_runs import KeptRun
from gdviz.figures.scene import build_scene, track
from gdviz.figures.style import Json
from gdviz.figures.surfaces.scene import surface_scene, surface_track
from gdviz.figures.timeline import Entry
from gdviz.figures.view import View
from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.settings import Settings
from gdviz.workspace.surface_verdicts import explain_surface
from gdviz.workspace.surfaces import PreparedSurface
from gdviz.workspace.verdicts import explain

Ground = PreparedData | PreparedSurface


def scene_on(
    ground: Ground,
    entries: Sequence[Entry[Any]],
    settings: Settings,
    kept: Sequence[KeptRun] = (),
    any_rate: bool = False,
) -> Json:
    if isinstance(ground, PreparedData):
        return build_scene(
            entries, ground.labels, settings.axes, settings.clock, kept, any_rate=any_rate
        )
    has_basins = settings.basins and not any_rate
    sizes = ground.basin_sizes(entries[0].run.plan) if has_basins else ()
    return surface_scene(entries, ground.surface, sizes, settings.in_3d, any_rate)


def tracker_on(
    ground: Ground, plan: Plan, settings: Settings
) -> Callable[[Entry[Any], Ints], Json]:
    """What gives a run's frames, for the scene of this plan at any rate."""
    if isinstance(ground, PreparedSurface):
        return lambda entry, steps: surface_track(entry, steps, ground.surface)
    view = View.around(ground.problem, settings.axes, plan.start)
    return lambda entry, steps: track(entry, steps, view, "updates")


def most_rates_on(ground: Ground, plan: Plan) -> float:
    if isinstance(ground, PreparedSurface):
        return float("inf") if ground.can_fan(plan) else 0
    return most_quick_rates(ground.problem, plan)


def fan_on(ground: Ground, plan: Plan, rates: Sequence[float], after: int) -> Iterator[Run]:
    if isinstance(ground, PreparedSurface):
        return surface_fan(ground.surface, plan, rates, after)
    return fan(ground.problem, plan, rates, after)


def explain_on(ground: Ground, run: Run) -> str:
    if isinstance(run, SurfaceRun):
        return explain_surface(run)
    assert isinstance(run, RegressionRun) and isinstance(ground, PreparedData)
    return explain(run, ground.labels)
