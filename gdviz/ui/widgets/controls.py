"""A widget for each setting. Widgets show the settings and report changes; they own nothing."""

from collections.abc import Callable, Mapping
from typing import Any, cast

import streamlit as st

from gdviz.core.optimizers import OPTIMIZERS
from gdviz.core.plan import Plan
from gdviz.workspace.settings import VALUE_TYPES, Settings
from gdviz.workspace.value_types import Number

# The label, the help, and what each choice is called.
WORDS: dict[str, tuple[str, str | None, Mapping[str, str]]] = {
    "rows": ("Rows", None, {}),
    "slope": ("Slope", None, {}),
    "intercept": ("Intercept", None, {}),
    "noise": ("Noise", None, {}),
    "variant": (
        "Variant",
        None,
        {"batch": "Batch", "stochastic": "Stochastic", "mini-batch": "Mini-batch"},
    ),
    "lr": ("Learning rate α", "Leave it empty to give each racer a good rate of its own.", {}),
    "steps": (
        "Steps",
        "One step is one update of θ. Clear it for a number that suits the data.",
        {},
    ),
    "batch": ("Batch size", "The rows that each step looks at.", {}),
    "scale": (
        "Standardize",
        "Subtract the mean and divide by the standard deviation. Results are converted back.",
        {"xy": "x and y", "x": "x only", "none": "Nothing"},
    ),
    "sampling": (
        "Sampling",
        None,
        {
            "shuffle": "Shuffle each epoch",
            "replace": "Draw with replacement",
            "in-order": "In the file's order",
        },
    ),
    "cost": (
        "Cost",
        "Both have the same best line, but 1/m has twice the gradient.",
        {"half-mse": "1/2m × squared errors", "mse": "1/m × squared errors"},
    ),
    "seed": ("Seed", "The same seed draws the same rows.", {}),
    "optimizer": ("Optimizer", None, {name: each.title for name, each in OPTIMIZERS.items()}),
    "beta": (
        "Memory β",
        "The share of its running average that the optimizer keeps at each step.",
        {},
    ),
    "schedule": (
        "Rate schedule",
        None,
        {
            "auto": "Automatic",
            "constant": "Constant",
            "inverse-time": "Inverse-time decay",
            "exponential": "Exponential decay",
            "step": "Step decay",
        },
    ),
    "half_life": ("Half-life, in steps", "The steps until the rate has halved.", {}),
    "tolerance": ("Tolerance", "Stop once the gradient over all rows is this small.", {}),
    "race": (
        "Race",
        None,
        {
            "variants": "The three variants",
            "optimizers": "Optimizers",
            "rates": "Learning rates",
            "batches": "Batch sizes",
        },
    ),
    "clock": (
        "Clock",
        None,
        {"updates": "Updates", "epochs": "Epochs", "examples": "Examples seen"},
    ),
}

INCREMENTS = {"steps": 10, "beta": 0.05, "half_life": 50, "noise": 0.5, "lr": 0.01}


def showing(key: str, value: object, report: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and call `report` with the user's."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: report(st.session_state[key])}


class Controls:
    def __init__(
        self, settings: Settings, plan: Plan, change: Callable[..., None], prefix: str = ""
    ) -> None:
        self.settings, self.change, self.prefix = settings, change, prefix
        self.automatic = {
            "steps": plan.steps,
            "batch": plan.batching.size,
            "half_life": float(plan.half_life),
        }

    def show(self, *names: str) -> None:
        for name in names:
            (self._number if isinstance(VALUE_TYPES[name], Number) else self._choice)(name)

    def _bound(self, name: str, **more: Any) -> dict[str, Any]:
        def report(value: Any) -> None:
            self.change(**{name: value})

        label, help_text, _ = WORDS[name]
        value = getattr(self.settings, name)
        if value is None and name in self.automatic:
            label, value = f"{label} (auto)", self.automatic[name]
        return {
            "label": label,
            "help": help_text,
            **showing(self.prefix + name, value, report),
            **more,
        }

    def _choice(self, name: str) -> None:
        titles = WORDS[name][2]
        shown = self._bound(name, options=list(titles), format_func=titles.get)
        if name in ("scale", "clock"):
            st.segmented_control(required=True, **shown)
        else:
            st.selectbox(filter_mode=None, **shown)

    def _number(self, name: str) -> None:
        kind = cast(Number, VALUE_TYPES[name])
        convert = int if kind.whole else float
        shown = self._bound(
            name,
            min_value=convert(kind.low),
            value=None if kind.unset else "min",
            step=convert(INCREMENTS.get(name, 1)),
            format=None if kind.whole else "%g",
        )
        st.number_input(placeholder=kind.unset, **shown)

    def numbers(
        self,
        name: str,
        label: str,
        hint: str,
        on_error: Callable[[str], None],
        help_text: str | None = None,
    ) -> None:
        """A list of numbers, typed with commas between them."""
        kind = VALUE_TYPES[name]

        def report(text: str) -> None:
            try:
                value = kind.read(text.strip("()[] ").replace("−", "-"))
            except ValueError:
                on_error(f"{label}: type numbers with commas between them, such as 1, 0.5.")
            else:
                self.change(**{name: value})

        text = kind.write(getattr(self.settings, name)).replace(",", ", ")
        st.text_input(
            label,
            placeholder=hint,
            help=help_text,
            max_chars=600,
            **showing(self.prefix + name, text, report),
        )
