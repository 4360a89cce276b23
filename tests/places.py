"""Where the tests find the project and its fixtures."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASED = ROOT / "tests" / "released"
