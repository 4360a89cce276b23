"""Following a policy: one episode step by step, or many at once."""
