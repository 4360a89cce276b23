"""A student's own Pac-Man: an agent that chooses moves, or features whose weights the engine learns."""
