"""The parts of the reader for tables that people write themselves, under headings of their own."""
