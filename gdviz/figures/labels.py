"""What the data's columns are called, and how their numbers are written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from gdviz.core.problem import Problem

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Names(Protocol):
    """A `Dataset` fits this."""

    @property
    def x_names(self) -> tuple[str, ...]: ...
    @property
    def y_name(self) -> str: ...
    @property
    def x_is_date(self) -> tuple[bool, ...]: ...
    @property
    def times(self) -> frozenset[str]: ...
    @property
    def levels(self) -> Mapping[str, tuple[str, ...]]: ...


@dataclass(frozen=True)
class Labels:
    x_names: tuple[str, ...]
    y_name: str
    # For a date, the unit of time that its slope is stated in, and the days in that unit.
    periods: tuple[tuple[str, float] | None, ...]
    times: frozenset[str] = frozenset()  # The names of those that count seconds.
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # Of those that were text.

    @classmethod
    def of(cls, problem: Problem, names: Names | None) -> "Labels":
        if names is None:
            numbered = [f"x{j + 1}".translate(SUBSCRIPTS) for j in range(problem.features)]
            x_names = ("x",) if problem.features == 1 else tuple(numbered)
            return cls(x_names, "y", (None,) * problem.features)
        periods = tuple(
            _period(spread) if is_date else None
            for is_date, spread in zip(names.x_is_date, problem.spreads[:-1], strict=True)
        )
        return cls(names.x_names, names.y_name, periods, names.times, names.levels)

    @property
    def factors(self) -> list[float]:
        """What turns each coefficient into the unit that it is stated in."""
        return [1.0, *(period[1] if period else 1.0 for period in self.periods)]

    @property
    def terms(self) -> list[str]:
        """What each stated slope multiplies."""
        return [
            f"{period[0]}s since 1970" if period else self.with_unit(name)
            for name, period in zip(self.x_names, self.periods, strict=True)
        ]

    def with_unit(self, name: str) -> str:
        return f"{name} (s)" if name in self.times else name

    def parameter(self, j: int, stated: bool = False) -> str:
        """A coefficient's name. Only as it is stated does a date's slope have its unit."""
        if j == 0:
            return "intercept"
        name = "slope" if len(self.x_names) == 1 else f"slope of {self.x_names[j - 1]}"
        return name + self.per(j) if stated else name

    def per(self, j: int) -> str:
        """What follows the name of a stated slope: " per year", or nothing."""
        period = self.periods[j - 1]
        return f" per {period[0]}" if period else ""


def _period(spread_in_days: float) -> tuple[str, float]:
    if spread_in_days > 200:
        return "year", 365.25
    return ("day", 1.0) if spread_in_days > 0.5 else ("hour", 1 / 24)


def number(value: float, digits: int = 4) -> str:
    """As a person would write it: 25,792 rather than 2.579e+04."""
    text = f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value + 0:.{digits}g}"
    return "−" + text[1:] if text[0] == "-" else text
