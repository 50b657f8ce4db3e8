"""One plain sentence on what became of a run."""

import numpy as np

from gdviz.core.distance import CLOSE_ENOUGH, coefficient_gaps
from gdviz.core.optimizers import Adaptive
from gdviz.core.run import Run
from gdviz.figures.labels import Labels, number

HEADLINES = {
    "converged": "Converged",
    "unfinished": "Unfinished",
    "oscillating": "Oscillating",
    "noise-floor": "At the noise floor",
    "diverged": "Diverged",
}


def explain(run: Run, labels: Labels) -> str:
    if run.verdict == "unfinished":
        return f"{_distance(run, labels)}; {_wait(run)}, because {_cause(run)}."
    if run.verdict == "converged":
        step = run.diagnosis.converged_at
        above = run.learning_rate > (run.diagnosis.limit or np.inf) and bool(step)
        luck = ", but only by luck, since the rate is above the limit" * above
        return (
            f"from step {step:,} on, the fit is within {CLOSE_ENOUGH:.1%} of least squares{luck}."
        )
    return {"oscillating": _oscillating, "noise-floor": _noise, "diverged": _diverged}[run.verdict](
        run
    )


def _distance(run: Run, labels: Labels) -> str:
    j = int(coefficient_gaps(run.problem, run.scaled_theta[-1] - run.scaled_optimum).argmax())
    here, best = run.theta[-1, j] * labels.factors[j], run.optimum[j] * labels.factors[j]
    digits = next((d for d in range(4, 15) if number(here, d - 1) != number(best, d - 1)), 4)
    name = labels.parameter(j, stated=True)
    return (
        f"it ends with {name} {number(here, digits)} where least squares has {number(best, digits)}"
    )


def _wait(run: Run) -> str:
    more = run.diagnosis.steps_to_go or 1
    if more > 1e9:
        return "at this pace it will practically never arrive"
    steps = "1 more step" if more == 1 else f"about {float(f'{more:.2g}'):,.0f} more steps"
    return f"it needs {steps}" + " at this pace" * (
        run.plan.schedule != "constant" or run.diagnosis.limit is None
    )


def _cause(run: Run) -> str:
    times = number(run.problem.condition_number, 2)
    valley = f"a valley {times} times steeper across than along (the condition number)"
    return {
        "tolerance": "the tolerance stopped it while the slope was merely gentle",
        "decay": f"the rate has decayed to {number(float(run.plan.rates(run.steps)), 2)}",
        "scaling": f"the unscaled data makes {valley}",
        "correlation": f"the features move together, which makes {valley}",
        "order": "in the file's order it has not yet seen every row",
        "rate": "the rate is low",
        "steps": "the run is short",
    }[run.diagnosis.cause or "steps"]


def _rate_and_limit(run: Run) -> tuple[str, str]:
    limit = run.diagnosis.limit or 0.0
    digits = next((d for d in range(4, 12) if number(limit, d) != number(run.learning_rate, d)), 4)
    about = "about " * run.plan.batching.noisy
    return number(run.learning_rate, digits), about + number(limit, digits)


def _oscillating(run: Run) -> str:
    rate, limit = _rate_and_limit(run)
    optimizer = run.plan.optimizer
    if isinstance(optimizer, Adaptive):
        why = f"{optimizer.title}'s steps stay too long at rate {rate}"
    elif optimizer.memory and run.learning_rate < 0.7 * (run.diagnosis.limit or 0):
        why = "momentum keeps carrying it past the bottom"
    elif run.learning_rate > (run.diagnosis.limit or 0) * (1 + 1e-9):
        why = (
            f"the rate {rate} is above this data's limit of {limit}, which only this start survives"
        )
    else:
        why = f"the rate {rate} is close to this data's limit of {limit}"
    return f"it ends still swinging across the valley, because {why}."


def _noise(run: Run) -> str:
    size, minimum = run.plan.batching.size, run.problem.minimum
    excess = float(np.median(run.cost[-max(1, run.steps // 10) :])) - minimum
    above = f"{number(100 * excess / minimum, 2)}%" if excess < 100 * minimum else number(excess, 2)
    pace = "at a constant rate" if run.plan.schedule == "constant" else "even at the decayed rate"
    if run.plan.batching.sampling == "in-order":
        return (
            "the rows always come in the same order, and the latest or those of a short batch pull "
            f"the fit their way, with its cost about {above} above the minimum."
        )
    return (
        f"each step sees only {'one row' if size == 1 else f'{size:,} rows'}, so {pace} the fit "
        f"keeps jittering around least squares, with its cost about {above} above the minimum."
    )


def _diverged(run: Run) -> str:
    rate, limit = _rate_and_limit(run)
    if run.diagnosis.limit is None:
        why = f"the rate {rate} is far too large for this data"
    elif run.learning_rate > run.diagnosis.limit:
        why = f"the rate {rate} is above this data's limit of {limit}"
    else:
        why = f"the rate {rate} is too large for these batches (the usual limit is {limit})"
    if run.steps < run.plan.steps:
        return f"{why}, so it overshot until the numbers overflowed at step {run.steps + 1:,}."
    if run.cost[-1] <= run.cost[0]:
        return f"{why}, so the swings are slowly growing and the cost will climb without end."
    return f"{why}, so the steps overshoot and the cost has climbed instead of falling."
