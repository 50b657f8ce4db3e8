"""Standardizing the data, and converting θ between the two sets of units.

The descent fits   (y − ȳ)/σy = c + Σ w·(x − x̄)/σx.
Solving for y:     slope = w·σy/σx   and   intercept = ȳ + c·σy − Σ slope·x̄.
"""

from dataclasses import dataclass

import numpy as np

from gdviz.core.arrays import Floats

SCALES = ("xy", "x", "none")


@dataclass(frozen=True, eq=False)
class Scaling:
    """What is subtracted from each column and what it is then divided by."""

    x_shift: Floats
    x_unit: Floats
    y_shift: float
    y_unit: float

    @classmethod
    def of(cls, scale: str, means: Floats, spreads: Floats) -> "Scaling":
        """`means` and `spreads` hold a value for each feature, then one for y."""
        scaled = np.array(["x" in scale] * (len(means) - 1) + ["y" in scale])
        shift, unit = np.where(scaled, means, 0.0), np.where(scaled, spreads, 1.0)
        return cls(shift[:-1], unit[:-1], float(shift[-1]), float(unit[-1]))

    def to_data_units(self, scaled: Floats) -> Floats:
        """Convert θ, or each θ of an array indexed [parameter, step]."""
        theta = self.change_in_data_units(scaled)
        theta[0] += self.y_shift
        return theta

    def change_in_data_units(self, scaled: Floats) -> Floats:
        """Convert a difference between two θs, in which ȳ cancels."""
        change: Floats = (scaled.T * (self.y_unit / np.append(1.0, self.x_unit))).T
        change[0] -= np.einsum("j,j...->...", self.x_shift, change[1:])
        return change

    def to_scaled_units(self, theta: Floats) -> Floats:
        scaled: Floats = (theta.T * (np.append(1.0, self.x_unit) / self.y_unit)).T
        scaled[0] += (self.x_shift @ theta[1:] - self.y_shift) / self.y_unit
        return scaled
