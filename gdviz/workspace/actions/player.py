"""What is done on the player: a rate, a click, a paused step, a run to keep."""

from gdviz.figures.kept_runs import KeptRun
from gdviz.figures.run_names import full_name
from gdviz.figures.style import Json
from gdviz.figures.view import shown_pair
from gdviz.workspace.actions.changes import change, change_and_replay
from gdviz.workspace.saved_work import remembering
from gdviz.workspace.state import State

MOST_KEPT_RUNS = 4


def answer_player(state: State, message: Json) -> State:
    match message:
        case {"rate": float() | int() | None as rate}:
            return change(state, lr=rate if rate is None else float(rate))
        case {"previews": True}:
            return state.with_playback(wants_previews=True)
        case {"start": [float() | int() as across, float() | int() as up]}:
            return move_start(state, float(across), float(up))
        case {"log": bool(log)}:
            return change(state, log=log)
        case {"step": int(step)}:
            return state.with_playback(paused_at=step)
        case {"keep": True}:
            return keep_run(state)
        case {"forget": str(label)}:
            return _keeping(state, tuple(run for run in state.kept_runs if run.label != label))
    return state


def move_start(state: State, across: float, up: float) -> State:
    problem = state.prepared.problem
    start = list(state.settings.start or [0.0] * problem.parameters)
    # With one parameter, up is only the cost.
    for j, value in zip(shown_pair(problem, state.settings.axes), (across, up), strict=False):
        start[j] = value
    return change_and_replay(state, start=tuple(start))


def choose_axis(state: State, parameter: int, side: int) -> State:
    """Picking what the other axis shows swaps the two."""
    axes = shown_pair(state.prepared.problem, state.settings.axes)
    if parameter == axes[1 - side]:
        axes.reverse()
    axes[side] = parameter
    return change(state, axes=tuple(axes))


def type_step(state: State, step: int) -> State:
    last = state.prepared.run(state.settings).steps
    if not 1 <= step <= last:
        state = state.telling(f"This run has steps 1 to {last:,}.")
    step = max(1, min(step, last))
    return state.with_playback(paused_at=step, typed_step=step, seeks=state.playback.seeks + 1)


def can_keep_run(state: State) -> bool:
    label = full_name(state.prepared.run(state.settings))
    labels = [run.label for run in state.kept_runs]
    return len(labels) < MOST_KEPT_RUNS and label not in labels


def keep_run(state: State) -> State:
    if not can_keep_run(state):
        return state
    return _keeping(state, (*state.kept_runs, KeptRun.of(state.prepared.run(state.settings))))


def _keeping(state: State, runs: tuple[KeptRun, ...]) -> State:
    return state.with_work(kept_runs=remembering(state.work.kept_runs, state.fit_key, runs))
