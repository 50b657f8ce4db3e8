from gdviz.ui.variant_page import show_variant

show_variant(
    "Batch gradient descent",
    "Every step looks at **all m rows**: the path is smooth, but each step is a lot of work.",
    {
        "half-mse": r"\frac{1}{m} \sum_{i=1}^{m} (\hat y_i - y_i) \, x_i",
        "mse": r"\frac{2}{m} \sum_{i=1}^{m} (\hat y_i - y_i) \, x_i",
    },
)
