"""Fonts and lessons, found with importlib.resources."""
