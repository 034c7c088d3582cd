"""Choosing the storm, the start and the units."""
