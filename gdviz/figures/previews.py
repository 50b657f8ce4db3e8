"""A scene for each of many rates, for the player to move through while the rate is dragged."""

from collections.abc import Sequence

import numpy as np

from gdviz.core.run import Run
from gdviz.figures.kept_runs import KeptRun
from gdviz.figures.labels import Labels
from gdviz.figures.scene import build_scene, track
from gdviz.figures.style import Json
from gdviz.figures.timeline import entries_for
from gdviz.figures.view import View

MOST_NUMBERS, MOST_FRAMES, FEWEST_FRAMES = 25_000, 125, 25


def preview_scene(run: Run, labels: Labels, pair: Sequence[int], kept: Sequence[KeptRun]) -> Json:
    """The panels that all the rates share, so that their axes hold still. Nothing is of one run."""
    return build_scene(entries_for([run]), labels, pair, kept_runs=kept, any_rate=True)


def preview_track(run: Run, scene: Json, view: View, rates: int) -> Json:
    """A run as it stands at its end. Only the last step's equation is ever shown."""
    frames = MOST_NUMBERS // (rates * (run.problem.parameters + 1))
    steps = run.history.quick_steps(int(np.clip(frames, FEWEST_FRAMES, MOST_FRAMES)))
    since = run.diagnosis.leg_start
    if since:  # The steps after the change are the ones to watch.
        steps = np.union1d(steps[steps < since], run.history.quick_steps(len(steps) // 2, since))
    stated = run.theta[-1, : len(scene["equation"]["terms"])]
    return track(entries_for([run])[0], steps, view, "updates") | {
        "lastCoefficients": np.nan_to_num(stated).tolist()
    }
