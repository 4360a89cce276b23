"""The four moves on a grid."""

ACTIONS = ("left", "up", "right", "down")
MOVES = ((0, -1), (-1, 0), (0, 1), (1, 0))
ARROWS = "<^>v"
