"""Scores as words and tables, for the Skill page. Nothing here draws on the page or scores anything."""
