from gdviz.ui.compare_page import show_comparison

show_comparison(
    "Compare", "One start, one clock. Who wins depends on what it counts: updates (steps) or rows."
)
