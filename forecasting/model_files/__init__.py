"""Trained methods: their ensembles, their bands and their files."""
