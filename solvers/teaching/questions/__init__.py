"""The questions that a lesson asks, and their answers."""
