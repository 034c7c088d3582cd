"""The subjects of the Skill page."""
