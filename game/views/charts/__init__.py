"""Line charts and histograms."""
