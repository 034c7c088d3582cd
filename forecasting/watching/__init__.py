"""Running unattended: files come in from one folder, and products go out to another."""
