"""What a learner sees of a world: it can reset, list the legal actions, and step. It needs no model."""
