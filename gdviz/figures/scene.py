"""Everything that the player needs: three panels, and each run's frames."""

from collections.abc import Iterable, Sequence

import numpy as np

from gdviz.core.arrays import Ints
from gdviz.core.run import Run
from gdviz.figures.cost_curve import cost_panel
from gdviz.figures.fit import drawn_rows, fit_panel, points_for_player, x_stretch
from gdviz.figures.kept_runs import KeptRun, drawn_kept_runs
from gdviz.figures.labels import Labels
from gdviz.figures.landscape import View, landscape_panel
from gdviz.figures.spread import Spread
from gdviz.figures.style import Json, pack
from gdviz.figures.timeline import CLOCKS, MOST_FRAMES, Entry, kept_steps, on_clock


def build_scene(
    entries: Sequence[Entry],
    labels: Labels,
    pair: Sequence[int] = (),
    clock: str = "updates",
    kept_runs: Sequence[KeptRun] = (),
    reseeded: Iterable[Run] | None = None,
    also_step: int | None = None,
) -> Json:
    """The runs must share their data and scaling.

    `reseeded` repeats the first with other seeds, and `also_step` is played however long it is.
    """
    first = entries[0].run
    problem, single = first.problem, len(entries) == 1
    view = View.around(problem, pair, first.scaled_theta[0])
    spread = None if reseeded is None else Spread.of(first, reseeded, view.pair)
    view = spread.close_up(view) if spread else view
    rows = drawn_rows(problem, len(entries))
    frames = [kept_steps(entry.run.steps, MOST_FRAMES if single else 500) for entry in entries]
    if also_step is not None and also_step <= first.steps:
        frames[0] = np.union1d(frames[0], [also_step])
    per_epoch = [entry.run.plan.batching.steps_per_epoch for entry in entries]
    log_clock = clock != "updates" and max(per_epoch) > 10 * min(per_epoch)

    kept = drawn_kept_runs(kept_runs, problem)
    fit = fit_panel(entries, labels, rows, [(each.run.theta[-1], each.line) for each in kept])
    curves = [(each.run.steps, problem.cost(each.path), each.line) for each in kept]
    cost = cost_panel(entries, clock, curves, log_clock)
    landscape = landscape_panel(entries, labels, view, [(each.path, each.line) for each in kept])
    if spread:
        spread.add_to(cost, landscape, entries[0], clock)

    return {
        "panels": [fit, cost, landscape],
        "runs": [_track(*each, view, clock) for each in zip(entries, frames, strict=True)],
        "points": points_for_player(entries[0], rows, frames[0] if single else None),
        "equation": {
            "y": labels.with_unit(labels.y_name),
            "terms": labels.terms,
            "factors": labels.factors,
        },
        "stretch": x_stretch(labels),
        "clock": CLOCKS[clock],
        "minimum": problem.minimum,
        "keptRuns": [{"label": each.run.label, "color": each.line["color"]} for each in kept],
    }


def _track(entry: Entry, steps: Ints, view: View, clock: str) -> Json:
    run = entry.run
    problem = run.problem
    # Far from zero, intercept and slope nearly cancel, and single precision would show.
    precise = bool((np.abs(problem.means) > 1000 * problem.spreads).any())
    track = {
        "label": entry.label,
        "color": entry.color,
        "stepsPerEpoch": run.plan.batching.steps_per_epoch,
        "theta": [pack(column, precise) for column in run.theta[steps].T],
        "cost": pack(run.cost[steps]),
    }
    # What the player can take from the rest is left out.
    if len(steps) <= run.steps:
        track["steps"] = pack(steps)
    if clock != "updates":
        track["clock"] = pack(on_clock(run, steps, clock), precise=True)
    if problem.scale != "none" or view.pair != [0, 1]:
        track["path"] = [pack(run.scaled_theta[steps, j]) for j in view.pair]
    return track
