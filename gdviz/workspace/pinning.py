"""Replacing automatic values by what they came to, so that a link always gives the same run."""

from dataclasses import replace

from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.settings import Settings


def pin(prepared: PreparedData, settings: Settings) -> Settings:
    """The settings with each automatic value replaced by what it came to."""
    plan = prepared.plan(settings)
    return replace(
        settings,
        x=prepared.dataset.x_names,
        y=prepared.dataset.y_name,
        lr=plan.learning_rate,
        steps=plan.steps,
        batch=plan.batching.size if plan.variant == "mini-batch" else settings.batch,
        start=plan.start,
        schedule=plan.schedule,
        half_life=settings.half_life if plan.schedule == "constant" else plan.half_life,
    )
