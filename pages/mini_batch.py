from gdviz.ui.variant_page import show_variant

show_variant(
    "Mini-batch gradient descent",
    "Every step looks at **a few rows**, the batch B: still cheap, and much steadier.",
    {
        "half-mse": r"\frac{1}{|B|} \sum_{i \in B} (\hat y_i - y_i) \, x_i",
        "mse": r"\frac{2}{|B|} \sum_{i \in B} (\hat y_i - y_i) \, x_i",
    },
)
