"""From fixes to forecasts: the one path that the command, the dashboard and verification share."""
