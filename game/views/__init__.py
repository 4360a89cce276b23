"""Views draw what they are given and change nothing."""
