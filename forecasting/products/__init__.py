"""What is handed out: one forecast as a table, a deck or a map, in the units that its reader uses."""
