"""Lesson files and their loader."""
