"""Where the user's files live. Setting BELLMAN_ARCADE_HOME or BELLMAN_ARCADE_CACHE moves them."""

import os
from pathlib import Path

import platformdirs

_APP = "bellman-arcade"


def data_folder() -> Path:
    """Maps, lessons, preferences and recovered work."""
    return Path(os.environ.get("BELLMAN_ARCADE_HOME") or platformdirs.user_data_dir(_APP, appauthor=False))


def cache_folder() -> Path:
    """Compiled kernels. Safe to delete."""
    return Path(os.environ.get("BELLMAN_ARCADE_CACHE") or platformdirs.user_cache_dir(_APP, appauthor=False))
