"""The tools that readers share. Text becomes `Cells`, and a `Sieve` parses those into rows."""
