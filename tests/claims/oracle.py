"""The measures that the sentences speak of, worked from the raw data with no code of gdviz's."""

import numpy as np

SHARES = {
    "constant": lambda t, h: 1.0,
    "inverse-time": lambda t, h: h / (h + t),
    "exponential": lambda t, h: 2.0 ** (-t / h),
    "step": lambda t, h: 2.0 ** -(t // h),
}


def rate_after(plan, steps):
    return plan.learning_rate * SHARES[plan.schedule](steps, plan.half_life)


def read_number(text):
    return float(text.replace("−", "-").replace(",", ""))


class Truth:
    """Least squares for x and y, and how far from it each row of a θ is."""

    def __init__(self, x, y, scale="xy", cost="half-mse"):
        self.x, self.y = np.reshape(x, (len(y), -1)), np.asarray(y)
        self.factor = {"half-mse": 0.5, "mse": 1.0}[cost]
        self.means, self.spreads = self.x.mean(axis=0), self.x.std(axis=0, ddof=1)
        self.y_spread = self.y.std(ddof=1) if np.ptp(y) else 1.0
        standard = (self.x - self.means) / self.spreads
        slopes = np.linalg.lstsq(standard, self.y - self.y.mean())[0] / self.spreads
        self.best = np.append(self.y.mean() - self.means @ slopes, slopes)
        self.minimum = self.factor * np.mean((self.best[0] + self.x @ slopes - self.y) ** 2)
        self.covariance = np.atleast_2d(np.cov(self.x.T, ddof=0))

        self.shift, self.unit = (self.means, self.spreads) if "x" in scale else (0, 1)
        self.y_unit = self.y_spread if "y" in scale else 1.0
        design = np.column_stack([np.ones(len(y)), (self.x - self.shift) / self.unit])
        self.hessian = 2 * self.factor * design.T @ design / len(y)

    def mean_square_apart(self, theta):
        errors = np.atleast_2d(theta) - self.best
        slopes = errors[:, 1:]
        at_the_centre = errors[:, 0] + slopes @ self.means
        return at_the_centre**2 + np.einsum("ti,ij,tj->t", slopes, self.covariance, slopes)

    def excess_cost(self, theta):
        return self.factor * self.mean_square_apart(theta)

    def coefficient_gaps(self, theta):
        reach = np.sqrt(1 + np.sum((self.means / self.spreads) ** 2))
        smallest = self.y_spread * np.append(reach, 1 / self.spreads) / 10
        return np.abs(np.atleast_2d(theta) - self.best) / np.maximum(np.abs(self.best), smallest)

    def gaps(self, theta):
        line = np.sqrt(self.mean_square_apart(theta)) / self.y_spread
        return np.maximum(self.coefficient_gaps(theta).max(axis=1), line)

    def carry_on(self, run, steps):
        """The distances as a linear run carries on with exact gradients, from its last step."""
        plan, error = run.plan, run.scaled_theta[-1] - run.scaled_optimum
        beta = getattr(plan.optimizer, "beta", 0.0)
        velocity = run.states[1, :, -1] if beta else 0.0
        errors = [error]
        for done in range(run.steps, run.steps + steps):
            gradient = self.hessian @ error
            velocity = beta * velocity + gradient
            move = gradient + beta * velocity if plan.optimizer.title == "Nesterov" else velocity
            error = error - rate_after(plan, done) * move
            errors.append(error)
        change = np.array(errors) * self.y_unit
        change[:, 1:] /= self.unit
        change[:, 0] -= (change[:, 1:] * self.shift).sum(axis=1)
        return self.gaps(self.best + change)
