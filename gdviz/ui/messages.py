"""Acting on what the player reports: a rate, a click, a paused step, a run to keep."""

from gdviz.core.run import Run
from gdviz.figures.labels import number
from gdviz.figures.landscape import shown_pair
from gdviz.figures.style import Json
from gdviz.figures.timeline import Ghost, traits_of
from gdviz.ui.visitor import Visitor

MOST_GHOSTS = 4


def hear(me: Visitor, message: Json) -> None:
    match message:
        case {"rate": float() | int() | None as rate}:
            me.change(lr=rate if rate is None else float(rate))
            me.dragging = message.get("held", False)
        case {"start": [float() | int() as across, float() | int() as up]}:
            start = list(me.settings.start or [0.0] * (me.prepared.problem.features + 1))
            for j, value in zip(
                shown_pair(me.prepared.problem, me.settings.axes), (across, up), strict=True
            ):
                start[j] = float(value)
            me.change(replay=True, start=tuple(start))
            me.sidebar_is_stale = True
        case {"log": bool(log)}:
            me.change(log=log)
        case {"step": int(step)}:
            me.paused_at = step
        case {"keep": True} if len(me.ghosts) < MOST_GHOSTS:
            run = me.prepared.run(me.settings)
            me.ghosts.append(Ghost.of(run, _label(run)))
        case {"forget": int(index)}:
            del me.ghosts[index : index + 1]


def _label(run: Run) -> str:
    traits = [trait for trait in traits_of(run) if trait not in ("", "Plain")]
    if any(run.plan.start):
        traits.append(f"from ({', '.join(number(value, 2) for value in run.plan.start[:3])})")
    return ", ".join(traits + ["unscaled"] * (run.problem.scale == "none"))
