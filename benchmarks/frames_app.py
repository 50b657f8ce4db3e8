"""The rival: the same three panels as a plain Streamlit app with `go.Frame` animation."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

random = np.random.RandomState(42)
x = 2 * random.rand(100)
y = 2 * x + 1 + random.randn(100)
X = np.column_stack([np.ones(100), x])

steps = st.sidebar.number_input("Steps", 1, 2000, 200, key="steps")
thetas = [np.zeros(2)]
for _ in range(steps):
    thetas.append(thetas[-1] - 0.1 * X.T @ (X @ thetas[-1] - y) / 100)
thetas = np.array(thetas)
costs = ((thetas @ X.T - y) ** 2).mean(axis=1) / 2


def moving(step):
    gaps = np.full(100, np.nan)
    return [
        go.Scatter(x=[0, 2], y=[thetas[step, 0], thetas[step] @ [1, 2]], mode="lines"),
        go.Scatter(x=np.ravel([x, x, gaps], "F"), y=np.ravel([y, X @ thetas[step], gaps], "F")),
        go.Scatter(x=np.arange(step + 1), y=costs[: step + 1]),
        go.Scatter(x=thetas[: step + 1, 0], y=thetas[: step + 1, 1]),
    ]


grid = np.linspace(-1, 4, 50)
heights = ((grid[None, :, None] + grid[:, None, None] * x - y) ** 2).mean(axis=2) / 2
figure = make_subplots(rows=1, cols=3)
figure.add_traces(moving(steps), rows=1, cols=[1, 1, 2, 3])
figure.add_scatter(x=x, y=y, mode="markers", row=1, col=1)
figure.add_contour(x=grid, y=grid, z=heights, showscale=False, row=1, col=3)
figure.frames = [go.Frame(data=moving(step), traces=[0, 1, 2, 3]) for step in range(steps + 1)]
play = {"label": "Play", "method": "animate", "args": [None, {"frame": {"duration": 16}}]}
figure.update_layout(
    title=f"Step {steps} of {steps}", updatemenus=[{"type": "buttons", "buttons": [play]}]
)
st.plotly_chart(figure)
