"""Trained methods: their members, and the files that hold them."""
