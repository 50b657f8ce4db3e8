"""The cost of a line and its gradient.

The model predicts ŷ = θ·x, where x starts with a 1 so that θ₀ is the intercept.

    cost      J(θ)  =  c/m Σᵢ (θ·xᵢ − yᵢ)²
    gradient  ∇J(θ) = 2c/m Σᵢ (θ·xᵢ − yᵢ) xᵢ

Arrays are indexed [parameter j, row i]. Any further axes (the `...`) hold
separate descents that are worked side by side.
"""

import numpy as np

from gdviz.core.arrays import Floats

COSTS = {"half-mse": 0.5, "mse": 1.0}  # The c above: textbooks disagree.
BLOCK = 2048  # Rows that fit the processor's cache.


def residuals(theta: Floats, x: Floats, y: Floats) -> Floats:
    """Prediction minus truth, for each row."""
    predictions: Floats = np.einsum("j...,ji...->i...", theta, x)
    return predictions - y


def gradient(theta: Floats, x: Floats, y: Floats, weight: Floats | float) -> Floats:
    """The uphill direction of the cost of these rows. `weight` is 2c/m.

    >>> x, y = np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([300.0, 500.0])
    >>> gradient(np.zeros(2), x, y, weight=1 / 2)
    array([-400., -650.])
    """
    total: Floats = np.einsum("i...,ji...->j...", residuals(theta, x, y), x)
    return weight * total


def condense(columns: Floats) -> Floats:
    """A few rows that give every θ the same sum of squares as all the rows.

    Factor the table [1, x, y] as QR. Q only rotates, and rotating keeps lengths,
    so the small triangle R can take the table's place.
    """
    width, rows = columns.shape
    whole = rows - rows % BLOCK
    table = columns[:, whole:].T
    if whole:
        blocks = columns[:, :whole].reshape(width, -1, BLOCK).transpose(1, 2, 0)
        table = np.vstack([*np.linalg.qr(blocks, mode="r"), table])
    triangle = np.zeros((width, width))
    triangle[:rows] = np.linalg.qr(table, mode="r")
    # Rounding leaves dust where a standardized column sums to 0, and Adam would amplify it.
    triangle[0, np.abs(triangle[0]) < 1e-14 * np.linalg.norm(triangle, axis=0)] = 0
    return triangle.T


class Landscape:
    """The cost of every θ: a bowl, known from one pass over the rows."""

    def __init__(self, columns: Floats, rows: int, c: float) -> None:
        self.condensed = condense(columns)
        self.weight = 2 * c / rows
        self._x, self._y = self.condensed[:-1], self.condensed[-1]

    def cost(self, theta: Floats) -> Floats:
        """J at θ, or at each θ of an array indexed [parameter, ...]."""
        errors = residuals(theta, *self._rows_for(theta))
        squares: Floats = np.einsum("i...,i...->...", errors, errors)
        return self.weight / 2 * squares

    def gradient(self, theta: Floats) -> Floats:
        return gradient(theta, *self._rows_for(theta), self.weight)

    def lowest_point(self) -> Floats:
        """The least-squares θ, where the gradient is zero."""
        return np.linalg.solve(self._x[:, :-1].T, self._y[:-1]).astype(float)

    def hessian(self) -> Floats:
        """The second derivatives H, which are the same everywhere."""
        return self.weight * self._x @ self._x.T

    def principal_axes(self) -> tuple[Floats, Floats]:
        """H's eigenvalues (curvatures), steepest first, and their directions as columns."""
        directions, lengths, _ = np.linalg.svd(self._x, full_matrices=False)
        lengths = np.maximum(lengths, lengths[0] * 1e-30)  # Rounding can reach an exact 0.
        return self.weight * lengths**2, directions

    def _rows_for(self, theta: Floats) -> tuple[Floats, Floats]:
        return self._x, self._y.reshape(-1, *[1] * (theta.ndim - 1))
