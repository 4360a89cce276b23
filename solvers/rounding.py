"""How much floating point can hide."""

ROUNDING = 2.0**-48
"""A sum this small beside its terms cannot be told from zero."""

LAST_BIT = 2.0**-52
"""The relative gap between neighbouring floats."""

NEGLIGIBLE = 1e-100
"""A discount is dropped here, before it turns subnormal and slows every step."""
