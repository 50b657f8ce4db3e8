"""All that the player needs with no server: a scene, and a whole run for each rate on its bar."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from gdviz.core.losses import LOSSES
from gdviz.core.optimizers import is_built_in
from gdviz.core.regression_run import RegressionRun
from gdviz.core.run import Run
from gdviz.core.surfaces.run import SurfaceRun
from gdviz.core.work_limits import most_quick_steps
from gdviz.figures.kept_runs import KeptRun
from gdviz.figures.previews import preview_steps
from gdviz.figures.run_names import full_name
from gdviz.figures.scene import stated_coefficients
from gdviz.figures.style import Json
from gdviz.figures.timeline import Entry, entries_for
from gdviz.lessons.lesson import Goal
from gdviz.workspace.goals import meets, result_in_words
from gdviz.workspace.grounds import Ground, explain_on, scene_on
from gdviz.workspace.hills import Hill, fan_on, quick_rates, tracker_on
from gdviz.workspace.previews import preview_of
from gdviz.workspace.rate_bar import rate_bar
from gdviz.workspace.settings import Settings
from gdviz.workspace.verdicts import HEADLINES

MOST_RATES = 40  # So that ten animations are light enough for one notebook.


@dataclass(frozen=True)
class Presenter:
    """How runs on one hill are drawn and explained."""

    scene: Callable[[Sequence[Entry[Any]], bool], Json]  # Given whether it is for any rate.
    sentence: Callable[[Any], str]
    log: bool = False

    @classmethod
    def on(cls, ground: Ground, settings: Settings, kept: Sequence[KeptRun] = ()) -> "Presenter":
        return cls(
            lambda entries, any_rate: scene_on(ground, entries, settings, kept, any_rate),
            lambda run: explain_on(ground, run),
            settings.log,
        )


def bundle(
    entries: Sequence[Entry[Any]],
    presenter: Presenter,
    goal: Goal | None = None,
    solving_rate: float | None = None,
) -> Json:
    """A race has no rate bar. With a challenge's `goal`, each run says whether it is met."""
    run = entries[0].run
    made: Json = {"scene": presenter.scene(entries, False), "log": presenter.log}
    if len(entries) > 1:
        return made
    made["result"], hill = _result(run, presenter, goal), _hill_to_fan(run)
    if hill is None or not (rates := quick_rates(hill, run.plan, MOST_RATES)):
        return made
    # The bar's own rate is among them, so that the hand can come back to it.
    rates, plan = sorted({*rates, solving_rate or run.learning_rate, run.learning_rate}), run.plan
    track, shared, each_rate = tracker_on(hill, plan, made["scene"]["pair"]), None, []
    for rate, each in zip(rates, fan_on(hill, plan, rates), strict=True):
        (entry,) = entries_for([each])
        shared = shared or presenter.scene([entry], True)
        steps = preview_steps(each, 2 * len(rates))
        frames = track(entry, steps)
        if isinstance(each, RegressionRun):
            frames |= stated_coefficients(each, steps, shared["equation"])
        result = _result(each, presenter, goal, solving_rate)
        each_rate.append(preview_of(rate, each, frames, shared, goal) | {"result": result})
    assert shared is not None
    previews = {"scene": shared | {"runs": [], "lookup": None}, "rates": each_rate}
    return made | {"rate": rate_bar(hill, run), "previews": previews}


def _hill_to_fan(run: Run) -> Hill | None:
    """A learner's own rule or loss may not work on many θs at once."""
    plan = run.plan
    if not is_built_in(plan.optimizer) or plan.steps == 0:
        return None
    if isinstance(run, SurfaceRun):
        return run.surface
    assert isinstance(run, RegressionRun)
    is_known = type(run.problem.model.loss) in map(type, LOSSES.values())
    most = most_quick_steps(run.problem, plan.optimizer, plan.batching, plan.tolerance)
    return run.problem if is_known and plan.steps <= most else None


def _result(
    run: Run, presenter: Presenter, goal: Goal | None, solving_rate: float | None = None
) -> Json:
    headline, tone, sentence = HEADLINES[run.verdict], run.verdict, presenter.sentence(run)
    if goal:
        headline, tone = ("Solved", "converged") if meets(goal, run) else ("Not yet", "unfinished")
        sentence = result_in_words(goal, run) or sentence
        if solving_rate and not meets(goal, run):
            sentence += (
                f" Hint: {'raise' if run.learning_rate < solving_rate else 'lower'} the rate."
            )
    name = full_name(run)
    settings = f"{name[0].upper()}{name[1:]}."
    return {"headline": headline, "tone": tone, "sentence": sentence, "settings": settings}
