"""The pieces of which the views are made, in a folder for each task."""
