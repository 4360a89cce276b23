"""Scenes wire a run to views and controls. They hold no mathematics."""
