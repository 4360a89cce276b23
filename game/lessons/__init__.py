"""Lessons: files of steps that a clicker moves through."""
