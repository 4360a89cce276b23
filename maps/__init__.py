"""The built-in worlds, found with importlib.resources."""
