from gdviz.ui.data_page import show_data

show_data("Your data", "A file stays in the server's memory, and no other visitor can see it.")
