"""Draws worlds that are made of cells."""
