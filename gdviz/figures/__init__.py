"""Runs in, Plotly figures and a timeline out.

Figures are plain dictionaries. Building `go.*` objects would validate them at every
change, which takes longer than everything else together, so the tests validate them.
"""
