"""Replacing automatic values by what they came to, so that a link always gives the same run."""

from dataclasses import replace

from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.settings import Settings


def pin(prepared: PreparedData, settings: Settings) -> Settings:
    """The settings with each automatic value replaced by what it came to."""
    plan, decays = prepared.plan(settings), settings.schedule != "constant"
    return replace(
        settings,
        x=prepared.dataset.x_names,
        y=prepared.dataset.y_name,
        lr=plan.learning_rate,
        steps=plan.steps,
        batch=plan.batching.size if plan.variant == "mini-batch" else settings.batch,
        start=plan.start,
        half_life=plan.half_life if decays else settings.half_life,
    )
