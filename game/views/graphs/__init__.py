"""Draws worlds that are made of named states."""
