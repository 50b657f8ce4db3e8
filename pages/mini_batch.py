from gdviz.ui.variant_page import show_variant

show_variant(
    "Mini-batch gradient descent",
    "Every step looks at **a few rows**, the batch B: still cheap, and much steadier.",
    "|B|",
    r"\sum_{i \in B}",
)
