"""How exactly a history's numbers are known, judging by how they are written."""

import numpy as np

from gdviz.core.arrays import Floats

MOST_DIGITS = 12


def rounding_of(thetas: Floats) -> Floats:
    """The most that each was moved by rounding, whether to decimals or to significant digits."""
    sizes = np.abs(thetas)
    ones, leading = np.ones_like(thetas), 10 ** np.floor(np.log10(np.where(sizes, sizes, 1e-300)))

    def unit_of_each_row(units: Floats) -> Floats:
        """0 for a row that is no whole number of these."""
        counts = thetas / units
        is_whole = np.abs(counts - counts.round()) <= 1e-6 + 1e-15 * np.abs(counts)
        found: Floats = units * is_whole.all(axis=1, keepdims=True)
        return found

    def coarsest(*notations: Floats) -> Floats:
        for digits in range(MOST_DIGITS + 1):
            units: Floats = np.max([unit_of_each_row(n * 10.0**-digits) for n in notations], axis=0)
            if units.all():
                return units
        return 0 * ones

    # numpy prints each row in whichever notation suits it.
    units: Floats = np.max([coarsest(ones), coarsest(leading), coarsest(ones, leading)], axis=0)
    return 0.501 * units


def arithmetic_error(thetas: Floats) -> float:
    """The share of a result that the learner's arithmetic may have lost."""
    is_single = np.abs(thetas).max() < 1e38 and (thetas.astype(np.float32) == thetas).all()
    return 2e-6 if is_single else 1e-11
