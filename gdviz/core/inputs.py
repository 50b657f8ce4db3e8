"""Turning the caller's x and y into checked columns of numbers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gdviz.core.arrays import Floats
from gdviz.core.checks import LARGEST_VALUE, InputError


def as_numbers(name: str, values: ArrayLike) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM" or np.ma.is_masked(values):
            raise TypeError("it holds dates, complex numbers or masked values")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold plain numbers only: {error}.") from None
    if array.size and not -LARGEST_VALUE <= array.min() <= array.max() <= LARGEST_VALUE:
        position = tuple(np.argwhere(~(np.abs(np.atleast_1d(array)) <= LARGEST_VALUE))[0])
        raise InputError(
            f"{name} holds {np.atleast_1d(array)[position]} at position {position[0]}. Values must "
            f"be finite and within ±{LARGEST_VALUE:g}: remove or correct this one."
        )
    return array


def as_rows(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """x as (rows, features) and y as (rows,)."""
    features, target = as_numbers("x", x), as_numbers("y", y)
    if features.ndim == 1:
        features = features[:, None]
    if features.ndim != 2 or features.shape[1] == 0:
        raise InputError(f"x has shape {features.shape}. Use (rows,) or (rows, features).")
    if target.ndim == 0 or target.shape[1:] not in [(), (1,)]:
        raise InputError(f"y has shape {target.shape}. Use one value for each row.")
    if len(features) != len(target):
        raise InputError(
            f"x has {len(features):,} rows and y has {len(target):,}. Give them the same length."
        )
    parameters = features.shape[1] + 1
    if len(target) < parameters:
        raise InputError(
            f"Too few rows: {len(target)} cannot pin down {parameters} coefficients. "
            f"Use at least {parameters} rows."
        )
    return features, target.reshape(-1)


def check_one_best_fit(condensed: Floats, constant: Sequence[bool], names: Sequence[str]) -> None:
    """Refuse a feature that adds nothing: the bowl would have no single lowest point."""
    for j, name in enumerate(names, start=1):
        if constant[j - 1]:
            raise InputError(
                f"{name} is constant: it has the same value in every row, so no slope can be "
                "found for it. Choose a feature that varies."
            )
        # The diagonal of R is the part of a column that the columns before it cannot explain.
        if abs(condensed[j, j]) < 1e-9 * np.linalg.norm(condensed[j, 1:]):
            raise InputError(
                f"{name} is a duplicate or a combination of the features before it, so there is "
                "no single best fit. Leave it out."
            )
