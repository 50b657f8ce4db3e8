"""Timing rivals side by side, and printing a figure beside its target."""

import statistics
import time
import tracemalloc

import numpy as np
import pandas as pd


def seconds(*jobs, rounds=7):
    """Each job's median time. They take turns, so that a busy moment hits them alike."""
    times = [[] for _ in jobs]
    for _ in range(rounds + 1):
        for job, record in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            record.append(time.perf_counter() - start)
    return [statistics.median(record[1:]) for record in times]


def peak_bytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def report(what, value, unit, at_least=None, at_most=None, note=""):
    target = ""
    if at_least is not None or at_most is not None:
        met = value >= at_least if at_most is None else value <= at_most
        bound = f"≥ {at_least}" if at_most is None else f"≤ {at_most}"
        target = f"{bound} {'met' if met else 'MISSED'}"
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"  {what:<62}{figure:>7} {unit:<4} {target:<14} {note}".rstrip(), flush=True)


def ms(time_taken):
    return f"{1000 * time_taken:,.1f} ms"


def random_data(rows, features=1):
    random = np.random.default_rng(rows)
    x = random.normal(10, 3, size=(rows, features))
    return x, x.sum(axis=1) + random.normal(size=rows)


def random_csv(rows, features=1, digits=4):
    x, y = random_data(rows, features)
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y)
    return frame.round(digits).to_csv(index=False).encode()
