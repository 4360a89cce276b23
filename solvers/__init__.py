"""The headless engine of Bellman Arcade."""
