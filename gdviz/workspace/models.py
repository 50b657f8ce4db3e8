"""Choosing a model that suits new data."""

from dataclasses import replace

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.core.checks import InputError
from gdviz.workspace.prepared import prepare, select
from gdviz.workspace.settings import DEFAULTS, MODEL_SETTINGS, Settings
from gdviz.workspace.sources import Source


def class_sizes(y: Floats) -> tuple[int, int] | None:
    """How many rows have the lower value and the higher, if y has exactly two."""
    low, high = int((y == y.min()).sum()), int((y == y.max()).sum())
    return (low, high) if low + high == len(y) else None


def holds_classes(y: Floats) -> bool:
    """A few rows can have two values by chance, so they must be 0 and 1, or each come again."""
    sizes = class_sizes(y)
    is_zero_or_one = len(y) > 2 and bool(np.isin([y.min(), y.max()], [0, 1]).all())
    return sizes is not None and (is_zero_or_one or min(sizes) > 1)


def with_plain_line(settings: Settings) -> Settings:
    scale = "auto" if settings.scale == "decorrelate" else settings.scale
    return replace(settings, scale=scale, **DEFAULTS.values_of(*MODEL_SETTINGS))


def with_suitable_model(source: Source, settings: Settings) -> tuple[Settings, list[str]]:
    """For a y that has just been chosen, with a notice of any change. A link keeps its model."""
    dataset, notices = select(source, settings), []
    if settings.kind != "classifier" and holds_classes(dataset.y):
        settings = replace(settings, loss="logistic")
        notices = [f"“{dataset.y_name}” has two values, so the model is now a classifier."]
    elif settings.kind == "classifier" and not class_sizes(dataset.y):
        settings = replace(settings, loss="squared")
        notices = [
            f"“{dataset.y_name}” does not have two values, so the model is now a {settings.kind}."
        ]
    try:
        prepare(source, settings)
    except InputError as error:
        plain = with_plain_line(settings)
        if plain == settings:
            raise
        if settings.kind == "classifier" and replace(plain, loss="logistic") != settings:
            plain = with_suitable_model(source, plain)[0]
        return plain, [f"{error} For now, the model is a plain {plain.kind}."]
    return settings, notices
