"""Agents that play the ghost game on a maze of any size: by weights on features, and by looking ahead."""
