"""A visitor's scene, drawn once for all who are looking at the same run."""

from collections.abc import Hashable
from weakref import WeakKeyDictionary

from gdviz.core.regression_run import RegressionRun
from gdviz.figures.animation import as_json
from gdviz.figures.scene import build_scene
from gdviz.figures.timeline import entries_for
from gdviz.workspace.state import State

# A scene holds some of the rows, so it must not outlive its run.
_latest: WeakKeyDictionary[RegressionRun, tuple[Hashable, str]] = WeakKeyDictionary()


def scene_of(state: State, run: RegressionRun) -> str:
    """As JSON."""
    axes, kept, step = state.settings.axes, state.kept_runs, state.playback.typed_step
    made = _latest.get(run)
    if made is None or made[0] != (axes, kept, step):
        labels = state.prepared.labels
        scene = build_scene(entries_for([run]), labels, axes, kept_runs=kept, also_step=step)
        made = _latest[run] = (axes, kept, step), as_json(scene)
    return made[1]
