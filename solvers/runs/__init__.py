"""What drives any algorithm: its settings and clock, one run of it, and the timeline that rewinds a run."""
