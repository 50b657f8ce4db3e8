"""The results of a race: how much work each racer needed, and how it ended."""

from collections.abc import Sequence

import numpy as np

from gdviz.figures.labels import number
from gdviz.figures.timeline import CLOCKS, Entry, on_clock
from gdviz.workspace.verdicts import HEADLINES

NEAR = 0.01


def race_table(entries: Sequence[Entry]) -> tuple[list[str], list[list[str]]]:
    """The header, and a row for each racer."""
    arrivals = [entry.run.steps_to_within(NEAR) for entry in entries]
    work = np.array(
        [
            [
                np.inf if step is None else on_clock(entry.run, np.array([step]), clock)[0]
                for clock in CLOCKS
            ]
            for entry, step in zip(entries, arrivals, strict=True)
        ]
    )
    return (
        [
            f"Work to get within {NEAR:.0%} of the minimum cost",
            "Updates",
            "Epochs",
            "Examples seen",
            "At the end",
        ],
        [
            [
                entry.label,
                *(
                    "not reached"
                    if amount == np.inf
                    else "✓ " * int(amount == least) + number(amount, 3)
                    for amount, least in zip(amounts, work.min(axis=0), strict=True)
                ),
                HEADLINES[entry.run.verdict],
            ]
            for entry, amounts in zip(entries, work, strict=True)
        ],
    )
