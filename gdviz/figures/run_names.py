"""What to call a run, so that runs which differ never look alike."""

from collections.abc import Sequence
from numbers import Real

from gdviz.core.run import Run

SCALES = {"xy": "", "x": "only x standardized", "none": "unscaled"}
SAMPLINGS = {"shuffle": "", "replace": "with replacement", "in-order": "in order"}
SYMBOLS = {"beta": "β", "beta1": "β₁", "beta2": "β₂", "epsilon": "ε"}


def full_name(run: Run) -> str:
    """Its variant, rate and steps, and whatever else is not at its default."""
    return ", ".join(text for text in _traits(run).values() if text not in ("", "Plain"))


def names_in_race(runs: Sequence[Run]) -> list[str]:
    """Each by its rate, and by what sets it apart from the others."""
    if len(runs) == 1:
        return [full_name(runs[0])]
    traits = [_traits(run) for run in runs]
    telling = [
        name for name in traits[0] if name == "rate" or len({each[name] for each in traits}) > 1
    ]
    if "half-life" in telling and len({each["schedule"] for each in traits} - {""}) == 1:
        telling = [name for name in telling if name != "schedule"]  # A legend has little room.
    if len({run.plan.variant for run in runs}) == len(runs):
        # Batch descent draws no rows, so a sampling or a seed would only seem to differ.
        telling = [name for name in telling if name not in ("variant", "sampling", "seed")]
        return [
            _joined([run.plan.variant.capitalize(), *(each[name] for name in telling)])
            for run, each in zip(runs, traits, strict=True)
        ]
    return [_joined([each[name] for name in telling]) for each in traits]


def _joined(texts: Sequence[str]) -> str:
    return ", ".join(filter(None, texts))


def _traits(run: Run) -> dict[str, str]:
    plan, batching = run.plan, run.plan.batching
    tuned = [
        f"{SYMBOLS.get(name, name)} {_exact(float(value))}"
        for name, value in vars(plan.optimizer).items()
        if isinstance(value, Real) and value != getattr(type(plan.optimizer), name, None)
    ]
    decays = plan.schedule != "constant"
    return {
        "optimizer": " ".join([plan.optimizer.title, *tuned]),
        "variant": f"batch of {batching.size:,}" if plan.variant == "mini-batch" else plan.variant,
        "rate": f"rate {_exact(plan.learning_rate)}",
        "schedule": f"{plan.schedule} decay" if decays else "",
        "half-life": f"half-life {_exact(plan.half_life)}" if decays else "",
        "steps": "1 step" if plan.steps == 1 else f"{plan.steps:,} steps",
        "sampling": SAMPLINGS[batching.sampling] if batching.noisy else "",
        "seed": f"seed {plan.seed}" if batching.is_random and plan.seed else "",
        "scale": SCALES[run.problem.scale],
        "cost": "cost 1/m" if run.problem.convention == "mse" else "",
        "start": f"from ({', '.join(map(_exact, plan.start))})" if any(plan.start) else "",
        "tolerance": f"tolerance {_exact(plan.tolerance)}" if plan.tolerance else "",
    }


def _exact(value: float) -> str:
    return f"{value:.12g}"
