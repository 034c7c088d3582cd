"""Seeing and changing what the desk holds."""
