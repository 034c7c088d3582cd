"""The distribution about a median: its quantiles, its chances and its limits."""
