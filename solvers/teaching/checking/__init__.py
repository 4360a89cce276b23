"""Runs a student's own update rules beside the engine's, and explains the first number that differs."""
