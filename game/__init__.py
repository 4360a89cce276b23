"""The window and the commands."""

from pathlib import Path

# Found by its place and not imported, since a student may well have an assets.py of their own.
ASSETS = Path(__file__).resolve().parents[1] / "assets"
