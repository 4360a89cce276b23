"""What is particular to racing: laps, maps of what a car has learned, and importance sampling."""
