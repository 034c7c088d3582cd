"""Drafts, and the ledger of issued forecasts, on the desk."""
