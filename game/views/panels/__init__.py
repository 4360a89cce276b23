"""Equations, tables and other parts of a side panel."""
