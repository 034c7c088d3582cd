"""What is known of each storm: who said what, which pieces are one storm, and which fixes are in force."""
