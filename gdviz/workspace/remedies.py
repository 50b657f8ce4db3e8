"""What to change so that a run ends well. A remedy is offered only after it has been tried."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gdviz.core.defaults import round_up
from gdviz.core.run import Run
from gdviz.core.runner import products_per_step
from gdviz.figures.labels import number
from gdviz.workspace.prepared import RUNS_OF_WORK, PreparedData, prepare
from gdviz.workspace.settings import MOST_STEPS, Settings

Changes = dict[str, Any]
AUTOMATIC: Changes = {"lr": None, "steps": None}
AFRESH = AUTOMATIC | {"scale": "xy", "start": (), "schedule": "constant", "tolerance": None}


@dataclass(frozen=True)
class Remedy:
    label: str
    settings: Settings


def remedies(prepared: PreparedData, settings: Settings, run: Run) -> list[Remedy]:
    if run.verdict == "converged":
        return []
    groups = [_decays(run), _larger_batches(run)] if run.verdict == "noise-floor" else [_cures(run)]
    found = (_first_that_works(prepared, settings, run, ideas) for ideas in groups)
    return [remedy for remedy in found if remedy]


def is_quick_to_try(prepared: PreparedData, run: Run) -> bool:
    width = products_per_step(prepared.problem, run.plan)
    return width * run.plan.steps <= 2e6 and prepared.problem.columns.size <= 1e6


def _has_worked(before: Run, after: Run) -> bool:
    """Converged, or for a noisy run, at a noise floor that is closer and low, or half as high."""
    if after.verdict != "noise-floor":
        return after.verdict == "converged"
    if before.verdict == "noise-floor":
        return after.diagnosis.gap < before.diagnosis.gap / 2
    closer = after.diagnosis.gap < before.diagnosis.gap
    return closer and bool(after.cost[-1] < 1.1 * after.problem.minimum)


def _first_that_works(
    prepared: PreparedData, settings: Settings, run: Run, ideas: Iterator[Changes]
) -> Remedy | None:
    work, tried = 0.0, [settings]
    for changes in ideas:
        trial = settings.changed(**changes)
        if trial in tried:
            continue
        tried.append(trial)
        trial_prepared = prepare(prepared.source, trial)
        after = Run(trial_prepared.problem, trial_prepared.plan(trial))
        if _has_worked(run, after):
            if changes.get("steps"):  # It may have been cut to what is allowed.
                changes = changes | {"steps": after.plan.steps}
            return Remedy(_describe(run, after), settings.changed(**changes))
        work += after.steps / trial_prepared.most_steps(after.plan)
        if work >= RUNS_OF_WORK - 1:
            break
    return None


def _longer(steps: float) -> int:
    return round_up(min(max(steps, 1), MOST_STEPS))


def _decays(run: Run) -> Iterator[Changes]:
    # In a fixed order the same rows always form the short batch, and so always count for more.
    sampling = run.plan.batching.sampling.replace("in-order", "shuffle")
    for times in (8, 40):
        steps = min(_longer(times * run.steps), max(run.steps, 1250 * times))
        decay = {"schedule": "exponential", "half_life": max(steps / 10, 1.0), "sampling": sampling}
        yield decay | {"steps": steps}
    yield decay | {"steps": steps, "lr": None}
    yield AFRESH | {"variant": "batch", "optimizer": "plain"}


def _larger_batches(run: Run) -> Iterator[Changes]:
    size, rows = run.plan.batching.size, run.problem.rows
    for larger in (16 * size, 5 * size, 64 * size):
        if larger < rows:
            yield {
                "variant": "mini-batch",
                "batch": larger,
                "lr": run.learning_rate,
                "steps": run.plan.steps,
            }


def _cures(run: Run) -> Iterator[Changes]:
    """The smallest change first."""
    cause, steps = run.diagnosis.cause, run.plan.steps
    enough = {"steps": _longer(steps + 1.3 * (run.diagnosis.steps_to_go or 4 * steps))}
    if cause == "tolerance":
        yield {"tolerance": None}
    if cause == "order":
        yield {"sampling": "shuffle"}
    if cause == "decay":
        yield {"schedule": "constant"}
    if cause == "scaling":
        yield AUTOMATIC | {"scale": "xy"}
    if cause == "correlation":
        yield AUTOMATIC | {"optimizer": "momentum"}
    if cause in ("steps", "correlation"):
        yield enough
    yield {"lr": None}
    yield AUTOMATIC
    if run.verdict == "oscillating":
        yield AUTOMATIC | {"schedule": "exponential", "half_life": None}
    yield AFRESH
    yield from _decays(run) if run.plan.batching.noisy else ()
    yield enough
    yield AFRESH | {"optimizer": "plain"}
    yield AFRESH | {"optimizer": "momentum", "beta": 0.99, "steps": 20_000, "variant": "batch"}


def _describe(before: Run, after: Run) -> str:
    old, new = before.plan, after.plan
    rescaled = before.problem.scale != after.problem.scale
    phrases = {
        "standardize": rescaled,
        "switch to batch": new.variant == "batch" != old.variant,
        f"use batches of {new.batching.size:,}": new.variant == "mini-batch"
        and new.batching.size != old.batching.size,
        f"use {new.optimizer.title}": new.optimizer != old.optimizer,
        "stop the decay": new.schedule == "constant" != old.schedule,
        "add decay": new.schedule != "constant" == old.schedule,
        "decay further": "constant" not in (old.schedule, new.schedule)
        and new.half_life != old.half_life,
        "shuffle": new.batching.sampling == "shuffle" != old.batching.sampling,
        "drop the tolerance": new.tolerance != old.tolerance,
        "start at zero": new.start != old.start and not rescaled,
        f"use rate {number(new.learning_rate)}": new.learning_rate != old.learning_rate,
        f"run {new.steps:,} steps": new.steps != old.steps,
    }
    label = ", ".join(phrase for phrase, applies in phrases.items() if applies)
    return label[:1].upper() + label[1:]
