"""What users saved: who said what of each storm, and every change that they made."""
