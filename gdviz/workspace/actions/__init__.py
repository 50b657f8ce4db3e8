"""All that a visitor can do. An action takes a state and gives the next.

To refuse, it raises an InputError or a TableError that says why.
"""
