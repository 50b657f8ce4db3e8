"""Axes for columns that are not plain numbers: times, and text with two values."""

import numpy as np

from gdviz.figures.labels import Labels
from gdviz.figures.style import Json, plain
from gdviz.time_text import as_time

ROUND_SECONDS = [0.01, 0.1, 0.5, 1, 2, 5, 10, 15, 30]
ROUND_SECONDS += [60 * minutes for minutes in (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)]


def ticks(labels: Labels, name: str, low: float, high: float) -> Json:
    """What to add to the axis of this column."""
    if len(levels := labels.levels.get(name, ())) == 2:
        return {
            "tickvals": [0, 1],
            "ticktext": [f"{plain(levels[i], 12)} = {i}" for i in (0, 1)],
            "automargin": True,
        }
    if name not in labels.times:
        return {}
    least = (high - low) / 4
    step = next((s for s in ROUND_SECONDS if s >= least), 86_400 * np.ceil(least / 86_400))
    # They go on past the data, since the axis may be widened to show the starting line.
    values = step * (np.round(low / step) + np.arange(-5, 11))
    return {
        "tickvals": values.tolist(),
        "ticktext": [as_time(value) for value in values],
        "automargin": True,
    }
