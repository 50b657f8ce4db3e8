import numpy as np
import pytest

from gdviz.workspace.challenges import is_met
from gdviz.workspace.library import library
from gdviz.workspace.links import settings_of

LESSONS = library().lessons
MEASURES = {
    "verdict": lambda run: run.verdict,
    "converged_at": lambda run: run.diagnosis.converged_at,
    "steps_to_go": lambda run: run.diagnosis.steps_to_go,
    "limit": lambda run: run.stability_limit,
    "intercept": lambda run: run.theta[-1, 0],
    "slope": lambda run: run.theta[-1, 1],
    "scaled_slope": lambda run: run.scaled_theta[-1, 1],
    "best_slope": lambda run: run.optimum[1],
    "first_step": lambda run: np.linalg.norm(run.theta[1] - run.theta[0]),
    "last_step": lambda run: np.linalg.norm(run.theta[-1] - run.theta[-2]),
    "start_cost": lambda run: run.cost[0],
    "minimum": lambda run: run.problem.minimum,
    "cost_after_an_epoch": lambda run: run.cost[run.plan.batching.steps_per_epoch],
    "within_one_percent_at": lambda run: np.flatnonzero(run.cost <= 1.01 * run.problem.minimum)[0],
    "percent_above_minimum": lambda run: (
        100 * (np.median(run.cost[-run.steps // 10 :]) / run.problem.minimum - 1)
    ),
}


@pytest.mark.parametrize("name", LESSONS)
def test_the_lessons_claims_hold(name):
    for shown in LESSONS[name].runs:
        settings = settings_of(shown.settings)
        run = library().prepare(settings).run(settings)
        assert shown.expect
        for measure, claim in shown.expect.items():
            found = MEASURES[measure](run)
            assert claim[0] <= found <= claim[1] if isinstance(claim, list) else found == claim


@pytest.mark.parametrize("name", [name for name in LESSONS if LESSONS[name].challenge])
def test_a_challenge_starts_unsolved_and_its_own_controls_solve_it(name):
    challenge = LESSONS[name].challenge
    start, solution = settings_of(challenge.settings), settings_of(challenge.solution)
    assert not is_met(challenge, start) and is_met(challenge, solution)
    changed = {key for key, value in vars(solution).items() if value != getattr(start, key)}
    assert changed <= {"lr", *challenge.controls}


def test_no_rate_alone_solves_the_scaling_challenge():
    challenge = LESSONS["3-scaling"].challenge
    start = settings_of(challenge.settings)
    assert not any(is_met(challenge, start.changed(lr=rate)) for rate in np.logspace(-7, 0, 50))
