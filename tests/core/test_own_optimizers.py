"""A learner's own class runs exactly as written."""

from dataclasses import dataclass

import numpy as np
import pytest

import gdviz
from tests.core import oracle

X, Y = [[1.0], [2.0], [4.0], [7.0]], [2.0, 3.0, 7.0, 11.0]
SETTINGS = {"scale": "none", "learning_rate": 0.02, "steps": 1200, "batch_size": 3}
VARIANTS = ["batch", "stochastic", "mini-batch"]


class ClippedMomentum(gdviz.Momentum):
    def update(self, state, g, rate, t):
        return super().update(state, g.clip(-1, 1), rate, t)


class InPlace(gdviz.Optimizer):
    memory = ("v",)

    def update(self, state, g, rate, t):
        theta, v = state
        v *= 0.9
        v += g
        theta -= rate * v
        return theta, v


@dataclass
class Shrinking(gdviz.Optimizer):
    share: float = 0.0

    def update(self, state, g, rate, t):
        return ((1 - self.share) * state[0] - rate * g,)


class Uphill(gdviz.Optimizer):
    def update(self, state, g, rate, t):
        return (state[0] + rate * g,)


def by_hand(run, **rule):
    batches = [run.rows(step).tolist() for step in range(1, 1201)]
    return oracle.descend(X, Y, [0.0, 0.0], batches, [0.02] * 1200, 0.5, **rule)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_subclass_inherits_neither_composed_steps_nor_a_limit(variant):
    run = gdviz.descend(X, Y, variant=variant, optimizer=ClippedMomentum(0.5), **SETTINGS)
    np.testing.assert_allclose(run.theta, by_hand(run, momentum=0.5, clip=1), atol=1e-9)
    assert run.stability_limit is None


def test_a_rate_that_only_the_parent_class_cannot_take_is_not_called_diverged():
    settings = SETTINGS | {"learning_rate": 0.25}
    assert gdviz.descend(X, Y, optimizer=gdviz.Momentum(0.5), **settings).verdict == "diverged"
    clipped = gdviz.descend(X, Y, optimizer=ClippedMomentum(0.5), **settings)
    assert clipped.cost[-100:].max() < clipped.cost[0]
    assert clipped.verdict == "oscillating"


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_rule_may_change_its_arrays_in_place(variant):
    run = gdviz.descend(X, Y, variant=variant, optimizer=InPlace(), **SETTINGS)
    np.testing.assert_allclose(run.theta, by_hand(run, momentum=0.9), atol=1e-9)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_automatic_run_is_that_of_plain_descent(basic, variant):
    own = gdviz.descend(*basic, variant=variant, optimizer=Shrinking())
    np.testing.assert_allclose(own.theta, gdviz.descend(*basic, variant=variant).theta, atol=1e-9)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_wrong_sign_diverges(basic, variant):
    assert gdviz.descend(*basic, variant=variant, optimizer=Uphill()).verdict == "diverged"


def test_a_rule_that_returns_theta_bare_is_told_how_to_return_it():
    class Bare(gdviz.Optimizer):
        def update(self, state, g, rate, t):
            return state[0] - rate * g

    with pytest.raises(gdviz.InputError, match=r"return \(theta,\)"):
        gdviz.descend(X, Y, optimizer=Bare())


def test_a_race_names_each_rule_after_its_class_and_its_own_numbers():
    rules = ["momentum", ClippedMomentum(), Shrinking(), Shrinking(0.01)]
    page = gdviz.animate([gdviz.descend(X, Y, optimizer=r, **SETTINGS) for r in rules]).title
    names = ["Momentum", "ClippedMomentum", "Shrinking", "Shrinking share 0.01"]
    assert page == "Gradient descent: " + ", ".join(f"{name}, rate 0.02" for name in names)
