"""What every rate on the bar would do. It is worked out when a drag begins, once for a class."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from gdviz.core.fan import fan
from gdviz.core.plan import Plan
from gdviz.core.run import Run
from gdviz.core.work_limits import most_quick_rates
from gdviz.figures.animation import as_json
from gdviz.figures.kept_runs import KeptRun
from gdviz.figures.previews import preview_scene, preview_track
from gdviz.figures.view import View
from gdviz.workspace.cache import Cache
from gdviz.workspace.challenges import converges_by
from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.rate_bar import at_any_rate, rates_across
from gdviz.workspace.settings import Settings
from gdviz.workspace.sources import Source
from gdviz.workspace.verdicts import HEADLINES

MOST_RATES, FEWEST_RATES = 64, 6  # With fewer, the hand could not find the rate that it wants.

_previews: Cache[tuple[Hashable, str]] = Cache(16, lambda made: len(made[1]))


def previews_key(
    prepared: PreparedData, settings: Settings, kept: Sequence[KeptRun], goal: int | None = None
) -> Hashable:
    """All that the previews from the start depend on, which is everything but the rates."""
    request = replace(prepared.request(settings), learning_rate=None, rate_changes=())
    return prepared.key, request, settings.axes, tuple(run.label for run in kept), goal


def previews(
    prepared: PreparedData,
    settings: Settings,
    kept: Sequence[KeptRun],
    goal: int | None = None,
    after: int = 0,
) -> str:
    """As JSON, which is null if they would be too much work.

    `goal` is a challenge's, and each rate is taken up `after` so many steps.
    """
    plan = at_any_rate(prepared, settings, after).with_rate_after(after, 1.0)

    def word(run: Run) -> tuple[str, str]:
        if goal is None or run.diagnosis.converged_at is None:
            return HEADLINES[run.verdict], run.verdict
        return ("Solved", "converged") if converges_by(goal, run) else ("Too slow", "unfinished")

    def make() -> tuple[Hashable, str]:
        made = _previews_as_json(prepared, plan, after, settings.axes, kept, word)
        return prepared.key.source, made

    return _previews.get_or_make((previews_key(prepared, settings, kept, goal), plan), make)[1]


def forget_previews(source: Source) -> None:
    """They hold some of its rows."""
    _previews.drop_if(lambda made: made[0] == source.key)


def _previews_as_json(
    prepared: PreparedData,
    plan: Plan,
    after: int,
    axes: Sequence[int],
    kept: Sequence[KeptRun],
    word: Callable[[Run], tuple[str, str]],
) -> str:
    problem = prepared.problem
    count = min(MOST_RATES, most_quick_rates(problem, plan))
    if count < FEWEST_RATES:
        return as_json(None)
    scene, view, each_rate = None, None, []
    rates = rates_across(problem, plan, count)
    for rate, run in zip(rates, fan(problem, plan, rates, after), strict=True):
        scene = scene or preview_scene(run, prepared.labels, axes, kept)
        view = view or View.around(problem, axes, run.scaled_theta[0])
        headline, tone = word(run)
        track = preview_track(run, scene, view, count)
        each_rate.append({"rate": rate, "word": headline, "tone": tone, "run": track})
    return as_json({"scene": scene, "rates": each_rate})
