"""The built-in data sets. To add one, write a function that returns a frame and list it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.resources import files

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Example:
    title: str
    teaches: str
    frame: Callable[..., pd.DataFrame]
    x: tuple[str, ...] = ("x",)
    y: str = "y"
    # Settings worth a click, by label, written as in a link.
    presets: dict[str, str] = field(default_factory=dict)


def basic() -> pd.DataFrame:
    random = np.random.RandomState(42)
    x = 2 * random.rand(100)
    return pd.DataFrame({"x": x, "y": 2 * x + 1 + random.randn(100)})


def line(rows: int, slope: float, intercept: float, noise: float) -> pd.DataFrame:
    random = np.random.RandomState(1)  # Unlike default_rng, it is promised never to change.
    x = 2 * random.rand(rows)
    return pd.DataFrame({"x": x, "y": slope * x + intercept + noise * random.randn(rows)})


def advertising() -> pd.DataFrame:
    random = np.random.RandomState(2)
    spend = random.uniform(5, 300, 200)
    sales = 7 + 0.05 * spend + 2.5 * random.randn(200)
    return pd.DataFrame({"Advertising": spend.round(1), "Sales": sales.round(1)})


def outlier() -> pd.DataFrame:
    frame = line(rows=30, slope=2, intercept=1, noise=0.3)
    frame.loc[30] = [1.9, -8.0]
    return frame


def curve() -> pd.DataFrame:
    frame = line(rows=100, slope=0, intercept=0, noise=0.3)
    return frame.assign(y=frame.y + 4 * (frame.x - 0.7) ** 2)


def far_from_zero() -> pd.DataFrame:
    frame = line(rows=100, slope=2, intercept=1, noise=0.6)
    return frame.assign(x=frame.x + 10)


def correlated() -> pd.DataFrame:
    first, difference, noise = np.random.RandomState(3).randn(3, 150)
    second = first + 0.25 * difference
    return pd.DataFrame({"x1": first, "x2": second, "y": 1 + 3 * first - second + 0.5 * noise})


def shipped_with_plotly(name: str) -> Callable[[], pd.DataFrame]:
    return lambda: pd.read_csv(str(files("plotly") / f"package_data/datasets/{name}.csv.gz"))


def gapminder() -> pd.DataFrame:
    countries = shipped_with_plotly("gapminder")().query("year == 2007")
    return pd.DataFrame(
        {
            "log10 GDP per person": np.log10(countries.gdpPercap),
            "GDP per person": countries.gdpPercap,
            "Population": countries["pop"],
            "Life expectancy": countries.lifeExp,
        }
    )


_SGD = "variant=stochastic&scale=xy&cost=mse&sampling=replace"

EXAMPLES = {
    "basic": Example(
        "Basic example",
        "y = 2x + 1 plus noise: the textbook case.",
        basic,
        presets={
            "Published settings": "variant=batch&scale=none&lr=0.1&steps=2000"
            "&start=0.01300189187790702,1.4535340771573169"
        },
    ),
    "generated": Example("Make your own line", "Set the truth, and see if descent finds it.", line),
    "advertising": Example(
        "Advertising (synthetic)",
        "Made-up spending and sales: large x, so scaling matters.",
        advertising,
        ("Advertising",),
        "Sales",
        presets={
            "Too slow": f"{_SGD}&start=0,0.2&lr=0.0001&steps=1000",
            "Quick": f"{_SGD}&start=0,1&lr=0.01&steps=80",
        },
    ),
    "outlier": Example("One outlier", "Squared errors let one point pull the whole line.", outlier),
    "curve": Example("A curve", "Descent finds the best line, even if no line fits.", curve),
    "far": Example(
        "x far from zero",
        "Unscaled, the bowl is a narrow valley and descent crawls.",
        far_from_zero,
        presets={"Unscaled": "scale=none&steps=500", "Standardized": "scale=xy"},
    ),
    "correlated": Example(
        "Two correlated features",
        "Features that move together make a valley that scaling cannot fix.",
        correlated,
        ("x1", "x2"),
    ),
    "tips": Example(
        "Restaurant tips",
        "Real data is noisy, more so for large bills. From Bryant and Smith (1995), via Plotly.",
        shipped_with_plotly("tips"),
        ("total_bill",),
        "tip",
    ),
    "gapminder": Example(
        "Gapminder, 2007",
        "A logarithm can straighten a curve. From gapminder.org (CC BY), via Plotly.",
        gapminder,
        ("log10 GDP per person",),
        "Life expectancy",
    ),
    "iris": Example(
        "Iris flowers",
        "Several features predict one measurement. From Fisher (1936), via Plotly.",
        shipped_with_plotly("iris"),
        ("sepal_length", "sepal_width", "petal_length"),
        "petal_width",
    ),
}
