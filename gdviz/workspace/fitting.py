"""Putting right the settings that do not fit the data, with a notice for each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gdviz.core.problem import Problem
from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.races import line_up
from gdviz.workspace.settings import DEFAULTS, Settings


def fitted(
    prepared: PreparedData, settings: Settings, racing: bool = False
) -> tuple[Settings, dict[str, str]]:
    """Settings that say what will really be run, and a notice for each one that had to change."""
    notices = {}
    for name, value, notice in _misfits(prepared.problem, settings, racing):
        settings, notices[name] = replace(settings, **{name: value}), notice
    if settings.start and not any(settings.start):
        settings = replace(settings, start=())
    # A classifier's y is never scaled, so for it "x" and "xy" are one.
    is_x_alone = settings.kind == "classifier" and settings.scale == "x"
    if ("xy" if is_x_alone else settings.scale) == settings.usual_scale:
        settings = replace(settings, scale="auto")
    if settings.steps:
        runs = line_up(prepared, settings) if racing else [settings]
        most = min(map(prepared.most_steps_for, runs))
        if settings.steps > most:
            cause = "for one of the racers" if racing else "with this optimizer and batch size"
            if not prepared.problem.model.is_quadratic:
                cause = f"for this model on {prepared.problem.rows:,} rows"
            notices["steps"] = (
                f"{settings.steps:,} steps is too much work {cause}, so there are {most:,}."
            )
            settings = replace(settings, steps=most)
    return settings, notices


def _misfits(problem: Problem, settings: Settings, racing: bool) -> Iterator[tuple[str, Any, str]]:
    """A setting, the value that it must have, and why."""
    parameters, rows = problem.parameters, problem.rows
    if settings.start and len(settings.start) != parameters:
        yield "start", None, f"The start needs {parameters} values, so it is back at its default."
    if settings.axes and (len(set(settings.axes)) != 2 or max(settings.axes) >= parameters):
        yield "axes", (), "The landscape needs two different parameters, so it has the usual two."
    for name in ("optimizers", "batches"):
        if not getattr(settings, name):
            yield name, getattr(DEFAULTS, name), "A race needs a racer, so the usual ones are back."
    if settings.sampling == "replace":
        return
    kind = "training rows" if settings.validation else "rows"
    too_large = f"The data has {rows:,} {kind}, so a batch of {{:,}} is cut to {rows:,}."
    if settings.batch and settings.batch > rows:
        yield "batch", rows, too_large.format(settings.batch)
    if racing and settings.race == "batches" and max(settings.batches, default=0) > rows:
        sizes = tuple(min(size, rows) for size in settings.batches)
        yield "batches", sizes, too_large.format(max(settings.batches))
