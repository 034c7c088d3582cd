"""The storms and forecasts that pages show, each worked out once for all viewers."""
