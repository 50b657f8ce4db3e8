"""Every setting, defined once. Widgets, links, lessons and exports all derive from this."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from gdviz.core.checks import LARGEST_VALUE, InputError
from gdviz.core.cost import COSTS
from gdviz.core.optimizers import OPTIMIZERS
from gdviz.core.plan import Request
from gdviz.core.sampling import SAMPLINGS, VARIANTS
from gdviz.core.scaling import SCALES
from gdviz.core.schedules import SCHEDULES
from gdviz.data.limits import MOST_FEATURES, MOST_ROWS
from gdviz.figures.timeline import CLOCKS
from gdviz.workspace.value_types import Flag, Number, Several, Text, ValueType

MOST_STEPS = 100_000
MOST_RACERS = 6
RACES = ("variants", "optimizers", "rates", "batches")
T = TypeVar("T")


def setting(default: T, value_type: ValueType) -> T:
    return field(default=default, metadata={"value_type": value_type})


@dataclass(frozen=True)
class Settings:
    """The names are those in a link. None, or an empty value, means "work it out"."""

    data: str = setting("basic", Text())
    x: tuple[str, ...] = setting((), Several(Text(), MOST_FEATURES))
    y: str = setting("", Text())
    # The generated line.
    rows: int = setting(100, Number(2, 100_000, whole=True))
    slope: float = setting(2.0, Number(-1e6, 1e6))
    intercept: float = setting(1.0, Number(-1e6, 1e6))
    noise: float = setting(1.0, Number(0, 1e6))
    # The descent.
    variant: str = setting("batch", Text(VARIANTS))
    lr: float | None = setting(None, Number(1e-120, 1e120, unset="auto"))
    steps: int | None = setting(None, Number(1, MOST_STEPS, whole=True, unset="auto"))
    batch: int | None = setting(None, Number(1, MOST_ROWS, whole=True, unset="auto"))
    sampling: str = setting("shuffle", Text(SAMPLINGS))
    scale: str = setting("xy", Text(SCALES))
    cost: str = setting("half-mse", Text(COSTS))
    start: tuple[float, ...] = setting(
        (), Several(Number(-LARGEST_VALUE, LARGEST_VALUE), MOST_FEATURES + 1)
    )
    seed: int = setting(0, Number(0, 10**9, whole=True))
    optimizer: str = setting("plain", Text(OPTIMIZERS))
    beta: float = setting(0.9, Number(0, 0.999))
    schedule: str = setting("auto", Text(("auto", *SCHEDULES)))
    half_life: float | None = setting(None, Number(1, 1e7, unset="auto"))
    tolerance: float | None = setting(None, Number(1e-15, 1e15, unset="none"))
    # The race. `rates` gives each racer its own.
    race: str = setting("variants", Text(RACES))
    optimizers: tuple[str, ...] = setting(
        ("plain", "momentum", "adam"), Several(Text(OPTIMIZERS), MOST_RACERS)
    )
    rates: tuple[float, ...] = setting((), Several(Number(1e-120, 1e120), MOST_RACERS))
    batches: tuple[int, ...] = setting(
        (1, 8, 32), Several(Number(1, MOST_ROWS, whole=True), MOST_RACERS)
    )
    clock: str = setting("updates", Text(CLOCKS))
    # The view.
    axes: tuple[int, ...] = setting((), Several(Number(0, MOST_FEATURES, whole=True), 2))
    log: bool = setting(False, Flag())
    present: bool = setting(False, Flag())
    lesson: str = setting("", Text())

    def __post_init__(self) -> None:
        for name, value_type in VALUE_TYPES.items():
            if not value_type.allows(getattr(self, name)):
                raise InputError(f"“{name}” must be {value_type.wanted}.")

    @property
    def beta_name(self) -> str | None:
        """The chosen optimizer's own name for β, if it has one."""
        return next((name for name in vars(OPTIMIZERS[self.optimizer]) if "beta" in name), None)

    def request(self) -> Request:
        betas = {self.beta_name: self.beta} if self.beta_name else {}
        return Request(
            variant=self.variant,
            learning_rate=self.lr,
            steps=self.steps,
            batch_size=self.batch,
            sampling=self.sampling,
            start=self.start or None,
            seed=self.seed,
            optimizer=replace(OPTIMIZERS[self.optimizer], **betas),
            schedule=None if self.schedule == "auto" else self.schedule,
            half_life=self.half_life,
            tolerance=self.tolerance,
        )

    def reset(self) -> "Settings":
        """The defaults, with this data and this page."""
        kept = (*DATA_SETTINGS, "variant", "present")
        return Settings(**{name: getattr(self, name) for name in kept})

    def changed(self, **changes: Any) -> "Settings":
        """With these changes made, and the settings that they make meaningless reset."""
        stale = [
            name
            for cause, value in changes.items()
            if value != getattr(self, cause)
            for name in OUTDATES.get(cause, ())
        ]
        if self.race != "rates" and changes.keys() - {"clock", "log", "present", "axes"}:
            stale.append("rates")  # A shared link's pinned rates belong to exactly that race.
        return replace(self, **{name: getattr(DEFAULTS, name) for name in stale} | changes)


VALUE_TYPES: dict[str, ValueType] = {
    each.name: each.metadata["value_type"] for each in fields(Settings)
}
DEFAULTS = Settings()
DATA_SETTINGS = ("data", "x", "y", "rows", "slope", "intercept", "noise")
OUTDATES = {
    "data": ("x", "y", "lr", "steps", "scale", "start", "axes", "rates"),
    "x": ("start", "axes"),
    "y": ("start",),
    "scale": ("start",),
    "race": ("rates",),
}
