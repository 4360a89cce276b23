from solvers.text.tables import TomlTable as Table
from solvers.text.tables import parse_toml, typed, without_defaults

__all__ = ["Table", "parse_toml", "typed", "without_defaults"]
