"""A forecaster's own winds and track, made into a whole forecast."""
