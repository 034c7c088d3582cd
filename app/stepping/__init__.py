"""Stepping within the browser, which holds the frames of the starts near the one on screen."""
