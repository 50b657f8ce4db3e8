from gdviz.ui.lesson_page import show_lessons

show_lessons()
