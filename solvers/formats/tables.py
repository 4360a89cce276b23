from solvers.text.tables import Table, parse_toml, typed, without_defaults

__all__ = ["Table", "parse_toml", "typed", "without_defaults"]
