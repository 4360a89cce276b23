"""Reading and writing worlds: one small module for each kind of file."""
