"""An office's forecasts on the desk: its aid name, its drafts, and the ledger of what it issued."""
