"""Descents on a formula, as a scene for the same player."""
