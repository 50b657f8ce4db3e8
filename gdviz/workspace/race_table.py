"""The results of a race: how much work each racer needed, and how it ended."""

from collections.abc import Sequence

import numpy as np

from gdviz.core.distance import CLOSE_ENOUGH, settled_at
from gdviz.core.problem import Problem
from gdviz.core.run import Run
from gdviz.figures.labels import number
from gdviz.figures.timeline import CLOCKS, Entry, on_clock
from gdviz.workspace.verdicts import HEADLINES

NEAR = 0.01


def race_table(entries: Sequence[Entry]) -> tuple[list[str], list[list[str]]]:
    """The header, and a row for each racer. The racers share their data."""
    goal, excess = _finish_line(entries[0].run.problem)
    work = np.array([_work_to_settle(entry.run, excess) for entry in entries])
    header = [f"Work to get and stay {goal}", "Updates", "Epochs", "Examples seen", "At the end"]
    rows = [
        [entry.label, *map(_cell, amounts, work.min(axis=0)), _ending(entry.run)]
        for entry, amounts in zip(entries, work, strict=True)
    ]
    return header, rows


def _finish_line(problem: Problem) -> tuple[str, float]:
    """The goal in words, and as a cost above the minimum. Any converged run has met it."""
    converged = problem.cost_of_missing_by(CLOSE_ENOUGH)
    if NEAR * problem.minimum < converged:  # With hardly any noise, 1% of the minimum is nothing.
        return f"within {CLOSE_ENOUGH:.1%} of the best line", converged
    return f"within {NEAR:.0%} of the minimum cost", NEAR * problem.minimum


def _work_to_settle(run: Run, excess: float) -> list[float]:
    """On each clock. A run that only dips past the line has not arrived."""
    step = settled_at(run.plan, run.cost - run.problem.minimum, excess)
    if step is None or run.verdict == "diverged":
        return [np.inf] * len(CLOCKS)
    return [float(on_clock(run, np.array([step]), clock)[0]) for clock in CLOCKS]


def _ending(run: Run) -> str:
    if run.verdict == "unfinished" and run.diagnosis.last_gap <= CLOSE_ENOUGH:
        return "Only just arrived"
    return HEADLINES[run.verdict]


def _cell(amount: float, least: float) -> str:
    if amount == np.inf:
        return "did not settle"
    return f"✓ {number(amount, 3)}" if amount == least else number(amount, 3)
