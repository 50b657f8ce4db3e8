from gdviz.ui.variant_page import show_variant

show_variant(
    "Stochastic gradient descent",
    "Every step looks at **one row**: steps are cheap, but the path wanders.",
)
