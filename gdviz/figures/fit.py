"""The first panel: the data, and how well each run's θ fits it."""

from collections.abc import Sequence

import numpy as np

from gdviz.core.arrays import Floats, Ints
from gdviz.core.problem import Problem
from gdviz.figures.labels import Labels, number
from gdviz.figures.style import BEST_LINE, INK, Json, axis, grey, moving, pack, padded, panel, trace
from gdviz.figures.ticks import ticks
from gdviz.figures.timeline import Entry, calmest_last
from gdviz.time_text import as_time

MOST_POINTS, SAMPLED_POINTS = 250, 180  # More would slow the playback.
MILLISECONDS_A_DAY = 86_400_000  # Plotly's date axis counts milliseconds.


def drawn_rows(problem: Problem, runs: int = 1) -> Ints:
    """All the rows, or a fixed random sample with the extremes, since those pull the line most."""
    most = MOST_POINTS // (1 if problem.features == 1 else runs)
    if problem.rows <= most:
        return np.arange(problem.rows)
    most = min(most, SAMPLED_POINTS)
    ends = problem.columns[-2:, :-1]
    sample = np.random.default_rng(0).choice(problem.rows, most, replace=False)
    rows = dict.fromkeys([*ends.argmin(axis=1), *ends.argmax(axis=1), *sample])
    return np.array(list(rows)[:most])


def x_stretch(labels: Labels) -> int:
    return MILLISECONDS_A_DAY if labels.periods[0] else 1


def data_panel(problem: Problem, labels: Labels, rows: Ints, title: str = "The data") -> Json:
    """The rows and the least-squares fit: y against x, or predicted against actual."""
    x, y = problem.data(rows)
    dots = {"color": grey(0.7), "size": 7 if len(rows) < 60 else 5}
    best = problem.optimum
    if problem.features == 1:
        stretch, ends = x_stretch(labels), np.array(padded(x, 0.04))
        line = best[0] + best[1] * ends
        data = [
            trace((x[:, 0] * stretch, y), "markers", marker=dots, hoverinfo="x+y"),
            trace((ends * stretch, line), "lines", line=BEST_LINE),
        ]
        kind = "date" if labels.periods[0] else "linear"
        if kind == "date":  # In single precision, midnight would hover as 23:59 the day before.
            data[0]["x"] = pack((x[:, 0] * stretch).round(), precise=True)
        x_name, y_name = labels.x_names[0], labels.y_name
        if labels.times and kind != "date":
            data[0] |= {"hoverinfo": "text", "hovertext": _as_written(labels, x[:, 0], y)}
        axes = (
            axis(x_name, ends * stretch, type=kind, **ticks(labels, x_name, *ends)),
            axis(y_name, padded(y), **ticks(labels, y_name, *padded(y))),
        )
    else:
        predicted = best[0] + x @ best[1:]
        ends = np.array(padded([y, predicted]))
        data = [
            trace((y, predicted), "markers", marker=dots | {"color": grey(0.4)}),
            trace((ends, ends), "lines", line=BEST_LINE | {"dash": "dot", "width": 1}),
        ]
        marks = ticks(labels, labels.y_name, *ends)
        axes = (
            axis(f"actual {labels.y_name}", ends, **marks),
            axis(f"predicted {labels.y_name}", ends, **marks),
        )
    note = "Dashed: least squares." if problem.features == 1 else "Grey: least squares."
    if len(rows) < problem.rows:
        note += f" {len(rows)} of {problem.rows:,} rows drawn; the cost counts all."
    return panel("fit", title, data, note, xaxis=axes[0], yaxis=axes[1])


def _as_written(labels: Labels, x: Floats, y: Floats) -> list[str]:
    across, up = (
        map(as_time if name in labels.times else number, values)
        for name, values in [(labels.x_names[0], x), (labels.y_name, y)]
    )
    return [f"({first}, {second})" for first, second in zip(across, up, strict=True)]


def fit_panel(
    entries: Sequence[Entry], labels: Labels, rows: Ints, kept_runs: Sequence[tuple[Floats, Json]]
) -> Json:
    problem = entries[0].run.problem
    single = problem.features == 1
    figure = data_panel(problem, labels, rows, "The fit" if single else "Predicted against actual")
    dots, best = figure["data"]
    under, over = [], []
    for index, entry in calmest_last(entries):
        if single:
            over.append(moving(index, "line", "lines", line={"color": entry.color, "width": 3}))
        else:
            marker = {"color": entry.color, "size": 5, "opacity": 0.8}
            over.append(moving(index, "predictions", "markers", marker=marker))
    if len(entries) == 1:
        color = entries[0].color
        if single:
            under.append(
                moving(0, "residuals", "lines", line={"color": color, "width": 1}, opacity=0.3)
            )
        if entries[0].run.plan.batching.noisy:
            marker = {"color": color, "size": 10, "line": {"color": INK, "width": 1.5}}
            over.append(moving(0, "batch", "markers", marker=marker))
            figure["note"] += " Ringed: this step's rows."
    if single:
        ends = np.array(figure["layout"]["xaxis"]["range"])
        for theta, line in kept_runs:
            heights = theta[0] + theta[1] * ends / x_stretch(labels)
            under.append(trace((ends, heights), "lines", line=line))
        _make_room_for_start(
            figure["layout"]["yaxis"], entries[0].run.theta[0], ends / x_stretch(labels)
        )
    figure["data"] = [*under, dots, *over, best]
    return figure


def _make_room_for_start(y_axis: Json, start: Floats, ends: Floats) -> None:
    """Show some of the starting line, unless that would squash the data."""
    low, high = y_axis["range"]
    heights = start[0] + start[1] * ends
    nearest = np.clip((low + high) / 2, heights.min(), heights.max())
    if low - (high - low) < nearest < high + (high - low):
        room = 0.05 * (high - low)
        y_axis["range"] = [min(low, float(nearest) - room), max(high, float(nearest) + room)]


def points_for_player(entry: Entry, rows: Ints, steps: Ints | None) -> Json:
    """The drawn rows, then any other rows that the played steps use, and which those are."""
    run, drawn, batches = entry.run, len(rows), {}
    problem = run.problem
    if steps is not None and run.runner.batches is not None and run.steps:
        # A row outside the sample must be sent whole, so fewer of those can be marked.
        numbers_a_row = 1 if drawn == problem.rows else problem.features + 2
        marked = min(run.plan.batching.size, drawn, max(1, 60_000 // (len(steps) * numbers_a_row)))
        used = run.runner.batches[steps[1:] - 1, :marked]
        if drawn < problem.rows:
            others = np.unique(used)  # Padding sorts last, so its place is past the end.
            used = drawn + np.searchsorted(others, used)
            rows = np.append(rows, others[others < problem.rows])
        sizes = run.plan.batching.sizes
        batches = {
            "used": pack(used.ravel()),
            "marked": marked,
            "size": int(sizes[0]),
            "last": int(sizes[-1]),
            "cycle": len(sizes),
        }
    x, y = problem.data(rows)
    return {"x": [pack(column) for column in x.T], "y": pack(y), "drawn": drawn, **batches}
