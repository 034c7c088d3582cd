"""One reader for each format. `reading/recognition.py` lists them."""
