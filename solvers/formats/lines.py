from solvers.text.lines import parse_number, parse_probability

__all__ = ["parse_number", "parse_probability"]
