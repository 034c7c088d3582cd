"""The steps of Add a storm."""
