"""Theme, layout, painting and controls."""
