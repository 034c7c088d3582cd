"""My forecast: a forecaster's own winds and track."""
