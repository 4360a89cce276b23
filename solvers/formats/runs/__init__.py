"""A learner's run in a file, from which it goes on bit for bit. docs/formats.md describes the format."""
