"""From settings to a run, within bounds that keep a shared server responsive."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from gdviz.core.defaults import make_plan
from gdviz.core.plan import Plan
from gdviz.core.problem import Problem
from gdviz.core.run import Run
from gdviz.core.runner import MOST_PRODUCTS, products_per_step
from gdviz.data.table import Dataset
from gdviz.figures.labels import Labels
from gdviz.workspace.cache import Cache
from gdviz.workspace.settings import MOST_STEPS, Settings
from gdviz.workspace.sources import Source

MOST_ROWS_TOUCHED = 2_000_000
MOST_LOOPED_STEPS = 10_000  # For runs that take their steps one at a time.
RUNS_OF_WORK = 4  # A sweep or a spread of seeds may do as much as this many of the largest runs.


@dataclass(frozen=True, eq=False)
class PreparedData:
    """The chosen columns of a source, ready for descent."""

    key: Hashable
    source: Source
    dataset: Dataset
    problem: Problem
    labels: Labels

    def plan(self, settings: Settings) -> Plan:
        """The plan, cut short if it would be too much work."""
        request = settings.request()
        # The allowed length depends on the batching and the optimizer alone.
        most = self.most_steps(make_plan(self.problem, replace(request, learning_rate=1, steps=1)))
        plan = make_plan(
            self.problem, replace(request, steps=request.steps and min(request.steps, most))
        )
        return plan if plan.steps <= most else make_plan(self.problem, replace(request, steps=most))

    def most_steps(self, plan: Plan) -> int:
        most = (
            MOST_STEPS
            if products_per_step(self.problem, plan) <= MOST_PRODUCTS
            else MOST_LOOPED_STEPS
        )
        return min(most, MOST_ROWS_TOUCHED // plan.batching.size) if plan.batching.noisy else most

    def run(self, settings: Settings) -> Run:
        key = (self.key, settings.request())
        found = _runs.get(key)
        if found is None or found.problem is not self.problem:
            found = _runs.put(key, Run(self.problem, self.plan(settings)))
        return found

    def fitted(self, settings: Settings) -> tuple[Settings, list[str]]:
        """The settings with whatever does not fit this data put right, and a notice for each."""
        notices, parameters = [], self.problem.features + 1
        if settings.start and len(settings.start) != parameters:
            notices.append(f"The start needs {parameters} values, so it is back at zero.")
            settings = replace(settings, start=())
        if settings.axes and (len(set(settings.axes)) != 2 or max(settings.axes) >= parameters):
            notices.append(
                "The landscape needs two different parameters, so it shows the usual pair."
            )
            settings = replace(settings, axes=())
        if settings.steps and (most := self.plan(replace(settings, lr=1)).steps) < settings.steps:
            notices.append(
                f"{settings.steps:,} steps is too much work with this optimizer and batch size, "
                f"so the run has {most:,}."
            )
            settings = replace(settings, steps=most)
        return settings, notices


def _run_size(run: Run) -> int:
    """With its data, which it keeps alive."""
    batches = run.runner.batches
    drawn = 0 if batches is None else batches.nbytes
    return 20_000 + 2 * run.states.nbytes + drawn + run.problem.columns.nbytes


# Without the source, so that this store never keeps an upload alive.
_prepared: Cache[tuple[Dataset, Problem]] = Cache(
    160, lambda made: 20_000 + 2 * made[1].columns.nbytes
)
_runs: Cache[Run] = Cache(64, _run_size)


def prepare(source: Source, settings: Settings) -> PreparedData:
    """Raises a ValueError that names the cause if the columns cannot be fitted."""
    x, y = settings.x or source.x, settings.y or source.y
    key = (source.key, x, y, settings.scale, settings.cost)

    def make() -> tuple[Dataset, Problem]:
        dataset = source.table.select(x, y)
        names = [f"“{name}”" for name in dataset.x_names]
        return dataset, Problem(dataset.x, dataset.y, settings.scale, settings.cost, names)

    dataset, problem = _prepared.get_or_make(key, make)
    return PreparedData(key, source, dataset, problem, Labels.of(problem, dataset))
