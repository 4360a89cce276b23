"""Algorithms side by side: level in one contest, or over many seeds in a study."""
