"""Data made ready for descent: checked, scaled, and with its lowest point known."""

from collections.abc import Callable, Sequence
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from gdviz.core.arrays import Floats, Ints
from gdviz.core.checks import check_choice
from gdviz.core.cost import COSTS, Landscape
from gdviz.core.inputs import as_rows, check_one_best_fit
from gdviz.core.scaling import SCALES, Scaling

T = TypeVar("T")


class Problem:
    """Everything that does not depend on how we descend, so many runs can share it.

    `columns` holds 1, each feature and y in scaled units. After the last row comes a
    row of zeros, which adds nothing to a gradient and so can pad a short batch.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        scale: str = "xy",
        cost: str = "half-mse",
        names: Sequence[str] | None = None,
    ) -> None:
        check_choice("scale", scale, SCALES)
        check_choice("cost", cost, COSTS)
        self.scale, self.convention = scale, cost
        features, target = as_rows(x, y)
        self.rows: int = features.shape[0]
        self.features: int = features.shape[1]

        self.columns = np.empty((self.features + 2, self.rows + 1))
        self.columns[0], self.columns[:, -1] = 1.0, 0.0
        values = self.columns[1:, :-1]
        values[:-1], values[-1] = features.T, target

        self.means = values.mean(axis=1)
        spreads = values.std(axis=1, ddof=1, mean=self.means[:, None])
        constant = spreads <= 1e-14 * np.abs(self.means) + 1e-50
        self.means[constant] = values[constant, 0]  # A mean's rounding would look like a signal.
        self.spreads = np.where(constant, 1.0, spreads)
        self.scaling = scaling = Scaling.of(scale, self.means, self.spreads)
        if scale != "none":
            values -= np.append(scaling.x_shift, scaling.y_shift)[:, None]
            values /= np.append(scaling.x_unit, scaling.y_unit)[:, None]

        self.landscape = Landscape(self.columns, self.rows, COSTS[cost])
        names = names or [f"Feature {j} of x" for j in range(self.features)]
        check_one_best_fit(self.landscape.condensed, constant.tolist(), names)
        self.curvatures, self.directions = self.landscape.principal_axes()
        self.scaled_optimum = self.landscape.lowest_point()
        self.optimum = scaling.to_data_units(self.scaled_optimum)
        self.minimum = float(self.cost(self.scaled_optimum))

    def cost(self, scaled_theta: Floats) -> Floats:
        """The cost over all rows, in the data's units."""
        return self.landscape.cost(scaled_theta) * self.scaling.y_unit**2

    def cost_of_missing_by(self, share: float) -> float:
        """What errors of this share of y's standard deviation cost, in the data's units."""
        return float(COSTS[self.convention] * (share * self.spreads[-1]) ** 2)

    @property
    def fits_exactly(self) -> bool:
        """Whether least squares passes through every row, but for rounding."""
        return self.minimum <= self.cost_of_missing_by(1e-9)

    def take(self, rows: Ints) -> Floats:
        """The columns at these rows. Fetching from far apart is slow, so the ones are made anew."""
        table = np.empty((len(self.columns), *rows.shape))
        table[0] = rows < self.rows
        self.columns[1:].take(rows, axis=1, out=table[1:], mode="clip")
        return table

    def data(self, rows: Ints) -> tuple[Floats, Floats]:
        """x and y of these rows, in the data's units."""
        scaled = self.take(rows)[1:]
        scaling = self.scaling
        x = scaled[:-1].T * scaling.x_unit + scaling.x_shift
        return x, scaled[-1] * scaling.y_unit + scaling.y_shift

    @property
    def condition_number(self) -> float:
        """How many times steeper the bowl is across than along."""
        return float(self.curvatures[0] / self.curvatures[-1])


def once_per_problem(measure: Callable[[Problem], T]) -> Callable[[Problem], T]:
    """Remember a measure that takes a pass over all the rows, for as long as its problem lives."""
    known: WeakKeyDictionary[Problem, T] = WeakKeyDictionary()

    def remembered(problem: Problem) -> T:
        if problem not in known:
            known[problem] = measure(problem)
        return known[problem]

    return remembered
