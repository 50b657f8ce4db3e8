"""One step's arithmetic as LaTeX, with the numbers filled in. No user's text goes in here."""

from collections.abc import Sequence
from string import Template

from gdviz.core.optimizers import Optimizer
from gdviz.core.run import Run
from gdviz.core.schedules import SCHEDULES
from gdviz.core.step import WorkedStep

DIGITS = 6
MOST_TERMS = 2  # A longer sum is shown as its total.
SYMBOLS = {
    "theta": r"\theta",
    "rate": r"\alpha",
    "beta": r"\beta",
    "beta1": r"\beta_1",
    "beta2": r"\beta_2",
    "epsilon": r"\varepsilon",
}


def result(value: float, digits: int = DIGITS) -> str:
    mantissa, _, power = f"{value + 0:.{digits}g}".partition("e")
    return (
        rf"{mantissa} \times 10^{{{int(power)}}}" if power else mantissa.replace("inf", r"\infty")
    )


def term(value: float, digits: int = DIGITS) -> str:
    text = result(value, digits)
    return f"({text})" if value < 0 or "times" in text else text


def in_symbols(equation: str, subscript: str = "") -> str:
    names = {name: SYMBOLS.get(name, name) for name in Template(equation).get_identifiers()}
    names |= {name: names[name] + subscript for name in ("theta", "g", "v", "s") if name in names}
    return Template(equation).substitute({name: f"{symbol} " for name, symbol in names.items()})


def update_rule(optimizer: Optimizer) -> list[str]:
    return [
        rf"{in_symbols('$' + name)} \gets {in_symbols(equation)}"
        for name, equation in optimizer.equations.items()
    ]


def prediction_lines(step: WorkedStep) -> list[str]:
    theta = step.before[0]
    slopes = [rf"{term(value)} \cdot x_{{{j}}}" for j, value in enumerate(theta[1:], start=1)]
    shown = slopes if len(slopes) <= 3 else [*slopes[:2], r"\dots", slopes[-1]]
    return [rf"\hat y &= {' + '.join([result(theta[0]), *shown])}", r"r &= \hat y - y"]


def gradient_lines(run: Run, step: WorkedStep, parameters: Sequence[int]) -> list[str]:
    share = rf"\tfrac{{{2 if run.problem.convention == 'mse' else 1}}}{{{len(step.rows)}}}"
    lines = []
    for j in parameters:
        total = term(step.sums[j])
        if len(step.rows) <= MOST_TERMS:
            pairs = zip(step.residuals, step.x[j], strict=True)
            products = [rf"{term(r)} \cdot {term(x)}" if j else term(r) for r, x in pairs]
            total = f"[{' + '.join(products)}]"
        summed = rf"\textstyle\sum r \, x_{{{j}}}" if j else r"\textstyle\sum r"
        lines.append(
            rf"g_{{{j}}} &= {share} {summed} = {share} \cdot {total} = {result(step.gradient[j])}"
        )
    return lines


def update_lines(run: Run, step: WorkedStep, parameters: Sequence[int]) -> list[str]:
    plan, lines = run.plan, []
    if plan.schedule != "constant":
        numbers = {
            "rate": term(plan.learning_rate),
            "t": step.number - 1,
            "h": term(plan.half_life),
        }
        worked = Template(SCHEDULES[plan.schedule].equation).substitute(numbers)
        lines.append(rf"\alpha &= {worked} = {result(step.rate)}")
    parts = ["theta", *plan.optimizer.memory]
    for j in parameters:
        values = vars(plan.optimizer) | dict(zip(parts, step.before[:, j], strict=True))
        values |= {"g": step.gradient[j], "rate": step.rate, "t": step.number}
        for name, equation in plan.optimizer.equations.items():
            worked = Template(equation).substitute(
                {key: term(value) for key, value in values.items()}
            )
            values[name] = step.after[parts.index(name), j]
            lines.append(
                rf"{in_symbols('$' + name, f'_{{{j}}}')} &\gets {worked} = {result(values[name])}"
            )
    return lines


def conversion_lines(run: Run, step: WorkedStep, parameters: Sequence[int]) -> list[str]:
    scaling, scaled, theta = run.problem.scaling, step.after[0], run.theta[step.number]
    single = len(theta) == 2
    names = {j: r"\text{slope}" if single else rf"\text{{slope}}_{{{j}}}" for j in parameters}
    lines = [
        rf"{names[j]} &= \theta_{{{j}}} \, \sigma_y / \sigma_x = "
        rf"{term(scaled[j])} \cdot {term(scaling.y_unit)} / {term(scaling.x_unit[j - 1])} "
        f"= {result(theta[j])}"
        for j in parameters
        if j > 0
    ]
    shifted = (
        rf"{term(theta[1])} \cdot {term(scaling.x_shift[0])}"
        if single
        else term(theta[1:] @ scaling.x_shift)
    )
    summed = "" if single else r"\textstyle\sum "
    formula = rf"\bar y + \theta_0 \, \sigma_y - {summed}\text{{slope}} \cdot \bar x"
    worked = (
        rf"{term(scaling.y_shift)} + {term(scaled[0])} \cdot {term(scaling.y_unit)} - {shifted}"
    )
    return [*lines, rf"\text{{intercept}} &= {formula}", f"&= {worked} = {result(theta[0])}"]


def aligned(lines: Sequence[str]) -> str:
    return r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"
