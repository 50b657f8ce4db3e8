from gdviz.ui.variant_page import show_variant

show_variant(
    "Stochastic gradient descent",
    "Every step looks at **one row**: steps are cheap, but the path wanders.",
    {"half-mse": r"(\hat y_i - y_i) \, x_i", "mse": r"2 \, (\hat y_i - y_i) \, x_i"},
)
