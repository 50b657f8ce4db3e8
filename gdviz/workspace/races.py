"""The runs of a comparison: racers, a sweep of rates and a spread of seeds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.core.run import Run
from gdviz.core.sampling import VARIANTS
from gdviz.workspace.prepared import RUNS_OF_WORK, PreparedData
from gdviz.workspace.rate_bar import rate_span
from gdviz.workspace.settings import DEFAULTS, Settings

SWEEP_RATES = 32
MOST_SEEDS = 30


def line_up(prepared: PreparedData, settings: Settings) -> list[Settings]:
    """Each racer's settings. They share a start and a number of steps."""
    if settings.race == "variants":
        racers = [replace(settings, variant=variant) for variant in VARIANTS]
    elif settings.race == "optimizers":
        racers = [
            replace(settings, optimizer=name) for name in settings.optimizers or DEFAULTS.optimizers
        ]
    elif settings.race == "batches":
        racers = [
            replace(settings, variant="mini-batch", batch=size)
            for size in settings.batches or DEFAULTS.batches
        ]
        calmest = min(prepared.plan(each).learning_rate for each in racers)
        racers = [replace(each, lr=calmest) for each in racers]  # So that only the batch differs.
    else:
        good = prepared.plan(replace(settings, lr=None)).learning_rate
        rates = settings.rates or [float(f"{good * times:.2g}") for times in (0.1, 1, 4)]
        racers = [replace(settings, lr=rate) for rate in rates]
    if len(settings.rates) == len(racers):
        racers = [replace(each, lr=rate) for each, rate in zip(racers, settings.rates, strict=True)]
    plans = [prepared.plan(each) for each in racers]
    steps = min(max(plan.steps for plan in plans), *map(prepared.most_steps, plans))
    return [replace(each, steps=steps) for each in racers]


def sweep(prepared: PreparedData, settings: Settings) -> tuple[Floats, Floats, int]:
    """Rates, the final cost at each, and the steps that each run could afford."""
    run = prepared.run(settings)
    steps = min(run.plan.steps, max(1, RUNS_OF_WORK * prepared.most_steps(run.plan) // SWEEP_RATES))
    rates = np.logspace(*rate_span(prepared, settings, run.stability_limit), SWEEP_RATES)
    plans = (replace(run.plan, learning_rate=float(rate), steps=steps) for rate in rates)
    ends = (Run(prepared.problem, plan) for plan in plans)
    return rates, np.array([end.cost[-1] for end in ends]), steps


def reseeded(prepared: PreparedData, run: Run) -> Iterator[Run]:
    seeds = min(MOST_SEEDS, RUNS_OF_WORK * prepared.most_steps(run.plan) // run.plan.steps)
    plan = replace(run.plan, tolerance=None)
    return (Run(prepared.problem, replace(plan, seed=plan.seed + more)) for more in range(seeds))
