"""What every view draws with: colour scales, sprites, curves and the camera."""
