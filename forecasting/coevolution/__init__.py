"""Co-evolutionary multi-task learning (Chandra, Ong and Goh): the cascade and its co-evolution."""
