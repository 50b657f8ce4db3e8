"""The learning rate above which a descent runs away.

Along a direction of curvature λ, a plain step multiplies the error by 1 − αλ. So batch
descent needs α < 2/λ for the steepest direction.

With sampled rows the error is random, and we ask that its mean square shrinks. That
needs α < 1/μ, with μ the largest generalized eigenvalue of

    H⊗H + (E[xxᵀ⊗xxᵀ] − H⊗H) / B     against     H⊗I + I⊗H,

where the first term is the bowl and the second is the noise of B rows.
"""

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.core.cost import BLOCK
from gdviz.core.optimizers import Linear, is_linear
from gdviz.core.plan import Plan
from gdviz.core.problem import Problem, once_per_problem


def stability_limit(problem: Problem, plan: Plan) -> float | None:
    """None unless the rule is known to be linear. Adaptive steps do not grow with the gradient."""
    if not is_linear(plan.optimizer):
        return None
    return limit_for(problem, plan.optimizer, 1 / plan.batching.size if plan.batching.noisy else 0)


def limit_for(problem: Problem, optimizer: Linear, noise: float) -> float:
    """The limit when the gradient has `noise` (1/B) times the variance of one row's."""
    if noise == 0:
        return float(2 * optimizer.limit_gain / problem.curvatures[0])
    bowl, variance = _growth_terms(problem)
    growth = bowl / optimizer.limit_gain + variance * noise * optimizer.speed_gain
    return float(1 / np.linalg.eigvalsh(growth)[-1])


@once_per_problem
def _growth_terms(problem: Problem) -> tuple[Floats, Floats]:
    """The bowl's term and one row's noise, each measured against H⊗I + I⊗H."""
    # Along H's own axes, H⊗H and H⊗I + I⊗H are diagonal, with an entry for each pair of axes.
    curvatures = problem.curvatures
    first, second = np.triu_indices(len(curvatures))
    bowl = np.diag(curvatures[first] * curvatures[second])
    root = np.sqrt(curvatures[first] + curvatures[second])
    against = np.outer(root, root)
    return bowl / against, (_fourth_moments(problem) - bowl) / against


def _fourth_moments(problem: Problem) -> Floats:
    """E[xxᵀ⊗xxᵀ], along H's axes and for each unordered pair of them."""
    first, second = np.triu_indices(problem.features + 1)
    total = np.zeros((len(first), len(first)))
    for start in range(0, problem.rows, BLOCK):
        x = problem.directions.T @ problem.columns[:-1, start : start + BLOCK]
        products = x[first] * x[second]
        total += products @ products.T
    orderings = np.sqrt(np.where(first == second, 1.0, 2.0))
    total *= np.outer(orderings, orderings) * problem.landscape.weight**2 * problem.rows
    return total
