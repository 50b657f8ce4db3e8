from gdviz.ui.variant_page import show_variant

show_variant(
    "Batch gradient descent",
    "Every step looks at **all m rows**: the path is smooth, but each step is a lot of work.",
    "m",
    r"\sum_{i=1}^{m}",
)
